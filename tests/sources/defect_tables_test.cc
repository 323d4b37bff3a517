#include "sources/defect_tables.h"

#include <httplib.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "base/digest.h"
#include "sources/table_files.h"
#include "system/files.h"
#include "tests/support/status.h"
#include "tests/support/temporary_folder.h"

namespace faultgrid {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr char kContent[] = "loc,wmc,x\n10,1,bad\n20,2,good\n";

ManifestEntry Entry(const std::string& name, const std::string& path) {
  return {.file = name + ".csv",
          .name = name,
          .family = "f",
          .options = {.label = "x", .positive = "bad", .ignore = {"wmc"}},
          .repo = "o/r",
          .commit = "c0",
          .path = path,
          .sha256 = Digest::Of(kContent).Hex()};
}

// A mirror on loopback that serves kContent under every path but a few.
class Fetch : public testing::Test {
 protected:
  Fetch() {
    setenv("no_proxy", "*", /*overwrite=*/1);
    server_.Get(".*", [this](const auto& request, auto& response) { Serve(request, response); });
    options.mirror = absl::StrCat("http://127.0.0.1:", server_.bind_to_any_port("127.0.0.1"), "/");
    options.folder = folder.path();
    thread_ = std::thread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();
  }
  ~Fetch() override {
    server_.stop();
    thread_.join();
  }

  absl::Status FetchAll() { return FetchTables(tables, options); }
  std::string Content(const std::string& name) { return Must(ReadFile(folder.path() / name)); }
  // Each as its target and its Range header, since the last call.
  std::vector<std::string> Requests() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requests_, {});
  }

  TemporaryFolder folder;
  FetchOptions options;
  std::vector<ManifestEntry> tables = {Entry("a", "a")};
  std::atomic<bool> honours_ranges = true;
  std::atomic<bool> breaks_off = false;

 private:
  void Serve(const httplib::Request& request, httplib::Response& response) {
    const std::scoped_lock lock(mutex_);
    requests_.push_back(request.target + request.get_header_value("Range"));
    // The only way to keep httplib from answering with the range.
    if (!honours_ranges) const_cast<httplib::Request&>(request).ranges.clear();
    if (request.path.ends_with("absent")) {
      response.status = 404;
    } else if (breaks_off) {
      response.set_content_provider(std::strlen(kContent), "text/csv",
                                    [](size_t, size_t, auto& sink) {
                                      sink.write(kContent, 12);
                                      return false;
                                    });
    } else {
      response.set_content(request.path.ends_with("changed") ? "other" : kContent, "text/csv");
    }
  }

  httplib::Server server_;
  std::thread thread_;
  std::mutex mutex_;
  std::vector<std::string> requests_;
};

TEST_F(Fetch, MakesAFolderThatCanBeReadAndAsksForNothingTwice) {
  tables.push_back(Entry("b", "D''/b #1.csv"));
  options.folder /= "new";
  options.only = {"B"};
  Must(FetchAll());
  EXPECT_THAT(Requests(), ElementsAre("/o/r/c0/D%27%27/b%20%231.csv"));
  options.only = {"a"};
  Must(FetchAll());

  const std::vector<TableFile> files = Must(FindTableFiles({options.folder}, {}));
  ASSERT_THAT(files, SizeIs(2));
  EXPECT_THAT(Must(ReadTableFile(files[1])).labels, ElementsAre(1, 0));
  EXPECT_THAT(Must(ReadTableFile(files[1])).predictors, SizeIs(1));

  std::vector<std::string> reports;
  options.only = {};
  options.progress = [&](const FetchProgress& step) {
    EXPECT_EQ(Must(step.outcome), DownloadOutcome::kAlreadyThere);
    reports.push_back(absl::StrCat(step.name, " ", step.done, "/", step.total));
  };
  Must(FetchAll());
  EXPECT_THAT(Requests(), ElementsAre("/o/r/c0/a"));
  EXPECT_THAT(reports, ElementsAre("a 1/2", "b 2/2"));
}

TEST_F(Fetch, StopsAtABrokenTransferAndResumesIt) {
  tables.push_back(Entry("b", "b"));
  breaks_off = true;
  EXPECT_TRUE(absl::IsUnavailable(FetchAll()));
  EXPECT_FALSE(Exists(folder.path() / "a.csv"));
  breaks_off = false;
  Must(FetchAll());
  EXPECT_THAT(Requests(), ElementsAre("/o/r/c0/a", "/o/r/c0/abytes=12-", "/o/r/c0/b"));
  EXPECT_EQ(Content("a.csv"), kContent);
}

TEST_F(Fetch, RecoversFromAnyPartialFileWithOrWithoutRanges) {
  const std::string whole = kContent;
  for (const bool ranges : {true, false}) {
    for (const std::string& part : {whole.substr(0, 5), whole, whole + "x", std::string("junk")}) {
      honours_ranges = ranges;
      std::filesystem::remove(folder.path() / "a.csv");
      const auto part_file = folder.Write("a.csv.part", part);
      EXPECT_EQ(FetchAll(), absl::OkStatus()) << part;
      EXPECT_EQ(Content("a.csv"), kContent);
      EXPECT_FALSE(Exists(part_file));
    }
  }
}

TEST_F(Fetch, ABadTableLeavesNothingBehindAndSparesTheOthers) {
  tables = {Entry("x", "changed"), Entry("y", "absent"), Entry("a", "a")};
  EXPECT_THAT(std::string(FetchAll().message()),
              AllOf(HasSubstr("2 of 3 tables"), HasSubstr("SHA-256")));
  EXPECT_THAT(Must(FindTableFiles({folder.path()}, {})), SizeIs(1));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST_F(Fetch, LeavesTheUsersFilesAlone) {
  for (const char* name : {"a.csv", "MANIFEST.tsv"}) {
    folder.Write(name, "file\nmine.csv\n");
    const absl::Status status = FetchAll();
    EXPECT_TRUE(absl::IsAlreadyExists(status));
    EXPECT_THAT(std::string(status.message()), HasSubstr(name));
    EXPECT_EQ(Content(name), "file\nmine.csv\n");
  }
  EXPECT_THAT(Requests(), IsEmpty());
}

TEST_F(Fetch, KnowsThePublicTablesByName) {
  EXPECT_THAT(Must(ReadManifest(DefectTablesManifest(), "")), SizeIs(115));
  EXPECT_THAT(std::string(DefectTablesCredits()), HasSubstr("PROMISE"));
  options.only = {"ant"};
  EXPECT_THAT(std::string(FetchDefectTables(options).message()), HasSubstr("'ant-1.3'"));
  options.only = {"ant-1.3"};
  EXPECT_TRUE(absl::IsDataLoss(FetchDefectTables(options)));
  EXPECT_THAT(Requests(), ElementsAre(HasSubstr("/klainfo/DefectData/")));
  options.mirror = folder.path();
  EXPECT_THAT(std::string(FetchDefectTables(options).message()), HasSubstr("--mirror"));
}

}  // namespace
}  // namespace faultgrid
