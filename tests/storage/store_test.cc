#include "storage/store.h"

#include "storage/format.h"
#include "system/files.h"
#include "tests/support/status.h"
#include "tests/support/temporary_folder.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Property;

Changes Blob(const std::string& content) {
  Changes changes;
  changes.PutBlob(Digest::Of(content), content);
  return changes;
}

// Copies an open store, as a crash would leave it, and returns the copy's write-ahead log.
fs::path CopyAsAfterACrash(const fs::path& store, const fs::path& copy) {
  fs::copy(store, copy, fs::copy_options::recursive);
  for (const fs::path& file : fs::directory_iterator(DatabaseFolder(copy))) {
    if (file.extension() == ".log") return file;
  }
  throw std::runtime_error("the store has no log");
}

TEST(Store, ListsJobsNewestFirstAndKnowsTheUnended) {
  const TemporaryFolder folder;
  const auto store = Must(Store::Open(folder.path()));
  Changes changes;
  v1::Job job;
  for (const JobId id : {2, 9, 10, 11}) {
    job.set_id(id);
    changes.AddJob(job, {}, std::to_string(id));
  }
  changes.EndJob(job, {});
  changes.DeleteJob(9);
  Must(store->Commit(changes));
  EXPECT_THAT(Must(store->ListJobs(11, 5)),
              ElementsAre(Property(&v1::Job::id, 10), Property(&v1::Job::id, 2)));
  EXPECT_THAT(Must(store->ListJobs(99, 1)), ElementsAre(Property(&v1::Job::id, 11)));
  EXPECT_THAT(Must(store->UnendedJobs()), ElementsAre(10, 2));
}

TEST(Store, ATornLastWriteLosesOnlyItself) {
  const TemporaryFolder folder;
  const auto store = Must(Store::Open(folder.path()));
  Must(store->Commit(Blob("first")));
  Must(store->Commit(Blob("second")));
  for (const int cut : {1, 20, 60}) {
    const TemporaryFolder copy;
    const fs::path log = CopyAsAfterACrash(folder.path(), copy.path());
    fs::resize_file(log, fs::file_size(log) - cut);
    const auto recovered = Must(Store::Open(copy.path()));
    EXPECT_EQ(Must(recovered->GetBlob(Digest::Of("first"))), "first");
    EXPECT_FALSE(recovered->HasBlob(Digest::Of("second")));
  }
}

TEST(Store, DamageBeforeTheLastWriteIsReportedNotSkipped) {
  const TemporaryFolder folder;
  const auto store = Must(Store::Open(folder.path()));
  Must(store->Commit(Blob("first")));
  Must(store->Commit(Blob("second")));
  const TemporaryFolder copy;
  const fs::path log = CopyAsAfterACrash(folder.path(), copy.path());
  std::string bytes = Must(ReadFile(log));
  bytes[bytes.find("first")] = 'F';
  Must(WriteFileAtomically(log, bytes, kOwnerOnly));
  EXPECT_TRUE(absl::IsDataLoss(Store::Open(copy.path()).status()));
}

TEST(Store, ANewerFormatIsRefusedUntouched) {
  const TemporaryFolder folder;
  folder.Write("faultgrid-format", "99\n");
  EXPECT_THAT(ErrorOf(Store::Open(folder.path())), HasSubstr("has format 99"));
  EXPECT_FALSE(Exists(DatabaseFolder(folder.path())));
}

TEST(Store, SomeoneElsesFolderIsNotTakenOver) {
  const TemporaryFolder folder;
  folder.Write("db/schema.sql", "");
  EXPECT_THAT(ErrorOf(Store::Open(folder.path())), HasSubstr("is not a faultgrid store"));
}

}  // namespace
}  // namespace faultgrid
