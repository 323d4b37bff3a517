#include "coordinator/catalogs/live_catalog.h"

#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/support/status.h"
#include "tests/support/temporary_folder.h"

namespace faultgrid {
namespace {

// No worker joins, so the catalog's jobs never end.
class LiveCatalogTest : public ::testing::Test {
 protected:
  LiveCatalogTest() {
    update_.mutable_header()->set_request_id("import");
    for (const char* name : {"login", "search"}) {
      v1::Item& test = *update_.mutable_content()->add_tests();
      test.set_key(name);
      test.set_summary(name);
    }
    Must(catalog_.Update(update_));
  }

  static v1::GiveFeedbackRequest Feedback(const std::string& request_id) {
    v1::GiveFeedbackRequest request;
    request.mutable_header()->set_request_id(request_id);
    request.mutable_bug()->set_summary("cannot find anything");
    request.add_relevant("search");
    return request;
  }

  v1::RecordCounts StoredCounts() {
    return Must(LiveCatalog("shop", *store_, *coordinator_, encoders_).Summarize()).counts();
  }

  TemporaryFolder folder_;
  std::unique_ptr<Store> store_ = Must(Store::Open(folder_.path()));
  std::unique_ptr<Coordinator> coordinator_ = Must(Coordinator::Start(*store_));
  EncoderCache encoders_;
  LiveCatalog catalog_{"shop", *store_, *coordinator_, encoders_};
  v1::UpdateCatalogRequest update_;
};

TEST_F(LiveCatalogTest, ARepeatedRequestChangesNothingMore) {
  const std::string first = Must(catalog_.GiveFeedback(Feedback("1"))).feedback().id();
  EXPECT_EQ(Must(catalog_.GiveFeedback(Feedback("1"))).feedback().id(), first);
  const std::string second = Must(catalog_.GiveFeedback(Feedback("2"))).feedback().id();
  EXPECT_EQ(StoredCounts().feedback(), 2);

  v1::UndoEventRequest undo;
  undo.mutable_header()->set_request_id("3");
  EXPECT_EQ(Must(catalog_.Undo(undo)).event(), second);
  EXPECT_EQ(Must(catalog_.Undo(undo)).event(), second);
  EXPECT_EQ(StoredCounts().feedback(), 1);
}

TEST_F(LiveCatalogTest, ALateRepeatOfAnImportDoesNotBringBackWhatWasRemoved) {
  v1::UpdateCatalogRequest removal;
  removal.mutable_header()->set_request_id("removal");
  removal.mutable_removal()->add_tests("login");
  Must(catalog_.Update(removal));
  Must(catalog_.Update(update_));
  EXPECT_EQ(StoredCounts().tests(), 1);
}

TEST_F(LiveCatalogTest, TestersAtOnceLoseNoFeedbackAndShareOneNewBug) {
  v1::SuggestTestsRequest question;
  question.add_bugs()->set_summary("login fails");
  std::vector<std::thread> testers;
  testers.reserve(4);
  for (int tester = 0; tester < 4; ++tester) {
    testers.emplace_back([&, tester] {
      for (int i = 0; i < 10; ++i) {
        EXPECT_TRUE(catalog_.GiveFeedback(Feedback(absl::StrCat(tester, "/", i))).ok());
        EXPECT_EQ(Must(catalog_.SuggestTests(question)).suggestions_size(), 2);
      }
    });
  }
  for (std::thread& tester : testers) tester.join();
  EXPECT_EQ(StoredCounts().feedback(), 40);
  EXPECT_EQ(StoredCounts().bugs(), 1);
}

}  // namespace
}  // namespace faultgrid
