#include "storage/store.h"

#include <rocksdb/db.h>
#include <rocksdb/write_batch.h>
#include <sys/stat.h>

#include <algorithm>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "storage/format.h"

namespace faultgrid {
namespace {

// The keys are part of the store's format.
std::string BlobKey(const Digest& hash) { return "blob/" + hash.bytes(); }
std::string BlobMarkKey(const Digest& hash) { return "has-blob/" + hash.bytes(); }
std::string ResultKey(const Digest& task) { return "result/" + task.bytes(); }
std::string RequestKey(absl::string_view id) { return absl::StrCat("request/", id); }
std::string Numbered(const char* prefix, JobId id) {
  return absl::StrCat(prefix, absl::Dec(id, absl::kZeroPad20));
}
std::string JobKey(JobId id) { return Numbered("job/", id); }
std::string SpecKey(JobId id) { return Numbered("spec/", id); }
std::string AnswerKey(JobId id) { return Numbered("answer/", id); }
std::string UnendedKey(JobId id) { return Numbered("unended/", id); }
std::string MetaBaseKey(absl::string_view name) { return absl::StrCat("meta-base/", name); }
std::string MetaBaseNameKey(absl::string_view name) {
  return absl::StrCat("meta-base-name/", name);
}
constexpr const char* kLastJobKey = "last-job";

absl::Status FromRocksDb(const rocksdb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  const std::string message = "the store failed: " + status.ToString();
  if (status.IsNotFound()) return absl::NotFoundError("the store lacks what was asked for");
  if (status.IsNoSpace()) return absl::ResourceExhaustedError(message);
  if (status.IsCorruption()) return absl::DataLossError(message);
  return absl::InternalError(message);
}

absl::StatusOr<JobId> ParseJobId(const std::string& text) {
  JobId id = 0;
  if (!absl::SimpleAtoi(text, &id)) return absl::DataLossError("a job's id is damaged");
  return id;
}

rocksdb::Options DatabaseOptions() {
  rocksdb::Options options;
  options.create_if_missing = true;
  // A torn last record was never acknowledged. Damage before it must not pass for a torn tail.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  // Tables and risks go to files of their own, which compaction does not rewrite.
  options.enable_blob_files = true;
  options.min_blob_size = 4096;
  options.write_buffer_size = size_t{16} << 20;
  // Preallocation would make each idle store hold tens of megabytes.
  options.allow_fallocate = false;
  options.max_open_files = 256;
  options.max_file_opening_threads = 1;
  options.info_log_level = rocksdb::WARN_LEVEL;
  options.keep_log_file_num = 2;
  options.max_log_file_size = size_t{1} << 20;
  return options;
}

}  // namespace

void Changes::PutBlob(const Digest& hash, std::string content) {
  entries_.emplace_back(BlobKey(hash), std::move(content));
  entries_.emplace_back(BlobMarkKey(hash), "");  // So that HasBlob need not read the content.
}

void Changes::PutResult(const Digest& task, const v1::TaskResult& result) {
  entries_.emplace_back(ResultKey(task), result.SerializeAsString());
}

void Changes::AddJob(const v1::Job& job, const v1::JobSpec& spec, absl::string_view request_id) {
  const std::string id = absl::StrCat(job.id());
  entries_.emplace_back(JobKey(job.id()), job.SerializeAsString());
  entries_.emplace_back(SpecKey(job.id()), spec.SerializeAsString());
  entries_.emplace_back(UnendedKey(job.id()), id);
  entries_.emplace_back(RequestKey(request_id), id);
  entries_.emplace_back(kLastJobKey, id);
}

void Changes::EndJob(const v1::Job& job, const v1::JobAnswer& answer) {
  entries_.emplace_back(JobKey(job.id()), job.SerializeAsString());
  entries_.emplace_back(AnswerKey(job.id()), answer.SerializeAsString());
  entries_.emplace_back(UnendedKey(job.id()), std::nullopt);
}

void Changes::DeleteJob(JobId id) {
  for (const auto key : {JobKey, SpecKey, AnswerKey, UnendedKey}) {
    entries_.emplace_back(key(id), std::nullopt);
  }
}

void Changes::PutMetaBase(absl::string_view name, const v1::MetaBase& base) {
  entries_.emplace_back(MetaBaseKey(name), base.SerializeAsString());
  entries_.emplace_back(MetaBaseNameKey(name), name);
}

void Changes::DeleteMetaBase(absl::string_view name) {
  entries_.emplace_back(MetaBaseKey(name), std::nullopt);
  entries_.emplace_back(MetaBaseNameKey(name), std::nullopt);
}

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::filesystem::path& folder) {
  RETURN_IF_ERROR(ClaimStoreFormat(folder));
  const std::filesystem::path path = DatabaseFolder(folder);
  mkdir(path.c_str(), S_IRWXU);  // RocksDB would let everyone read it. It reports any failure.
  rocksdb::DB* db = nullptr;
  RETURN_IF_ERROR(FromRocksDb(rocksdb::DB::Open(DatabaseOptions(), path.string(), &db)));
  return std::unique_ptr<Store>(new Store(std::unique_ptr<rocksdb::DB>(db)));
}

Store::Store(std::unique_ptr<rocksdb::DB> db) : db_(std::move(db)) {}

// Flushing spares the next Open a replay of the log. The log has everything if it fails.
Store::~Store() { db_->Flush(rocksdb::FlushOptions()).PermitUncheckedError(); }

absl::Status Store::Commit(const Changes& changes) { return Write(changes, /*sync=*/true); }
absl::Status Store::Stage(const Changes& changes) { return Write(changes, /*sync=*/false); }

bool Store::HasBlob(const Digest& hash) const { return Get(BlobMarkKey(hash)).ok(); }

absl::StatusOr<std::string> Store::GetBlob(const Digest& hash) const { return Get(BlobKey(hash)); }

absl::StatusOr<v1::TaskResult> Store::GetResult(const Digest& task) const {
  ASSIGN_OR_RETURN(const std::string bytes, Get(ResultKey(task)));
  return ParseMessage<v1::TaskResult>(bytes);
}

absl::StatusOr<v1::Job> Store::GetJob(JobId id) const {
  const absl::StatusOr<std::string> bytes = Get(JobKey(id));
  if (absl::IsNotFound(bytes.status())) {
    return absl::NotFoundError(
        absl::StrCat("there is no job ", id, "; `faultgrid jobs` lists them"));
  }
  RETURN_IF_ERROR(bytes.status());
  return ParseMessage<v1::Job>(*bytes);
}

absl::StatusOr<v1::JobSpec> Store::GetSpec(JobId id) const {
  ASSIGN_OR_RETURN(const std::string bytes, Get(SpecKey(id)));
  return ParseMessage<v1::JobSpec>(bytes);
}

absl::StatusOr<std::string> Store::GetAnswer(JobId id) const { return Get(AnswerKey(id)); }

absl::StatusOr<JobId> Store::JobOfRequest(absl::string_view request_id) const {
  ASSIGN_OR_RETURN(const std::string id, Get(RequestKey(request_id)));
  return ParseJobId(id);
}

absl::StatusOr<std::vector<v1::Job>> Store::ListJobs(JobId before, size_t limit) const {
  ASSIGN_OR_RETURN(const auto values, ScanDown(JobKey(0), JobKey(before), limit));
  std::vector<v1::Job> jobs;
  for (const std::string& value : values) {
    ASSIGN_OR_RETURN(jobs.emplace_back(), ParseMessage<v1::Job>(value));
  }
  return jobs;
}

absl::StatusOr<std::vector<JobId>> Store::UnendedJobs() const {
  constexpr JobId kAll = std::numeric_limits<JobId>::max();
  ASSIGN_OR_RETURN(const auto values, ScanDown(UnendedKey(0), UnendedKey(kAll), kAll));
  std::vector<JobId> ids;
  for (const std::string& value : values) {
    ASSIGN_OR_RETURN(ids.emplace_back(), ParseJobId(value));
  }
  return ids;
}

absl::StatusOr<JobId> Store::LastJobId() const {
  const absl::StatusOr<std::string> id = Get(kLastJobKey);
  if (absl::IsNotFound(id.status())) return 0;
  RETURN_IF_ERROR(id.status());
  return ParseJobId(*id);
}

absl::StatusOr<v1::MetaBase> Store::GetMetaBase(absl::string_view name) const {
  ASSIGN_OR_RETURN(const std::string bytes, Get(MetaBaseKey(name)));
  return ParseMessage<v1::MetaBase>(bytes);
}

absl::StatusOr<std::vector<std::string>> Store::MetaBaseNames() const {
  ASSIGN_OR_RETURN(auto names, ScanDown(MetaBaseNameKey(""), MetaBaseNameKey("\xff"), SIZE_MAX));
  std::ranges::reverse(names);
  return names;
}

absl::Status Store::Write(const Changes& changes, bool sync) {
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : changes.entries_) {
    RETURN_IF_ERROR(FromRocksDb(value ? batch.Put(key, *value) : batch.Delete(key)));
  }
  rocksdb::WriteOptions options;
  options.sync = sync;
  return FromRocksDb(db_->Write(options, &batch));
}

absl::StatusOr<std::string> Store::Get(const std::string& key) const {
  std::string value;
  RETURN_IF_ERROR(FromRocksDb(db_->Get(rocksdb::ReadOptions(), key, &value)));
  return value;
}

absl::StatusOr<std::vector<std::string>> Store::ScanDown(const std::string& first,
                                                         const std::string& last,
                                                         size_t limit) const {
  const rocksdb::Slice lower_bound(first);
  const rocksdb::Slice upper_bound(last);
  rocksdb::ReadOptions options;
  options.iterate_lower_bound = &lower_bound;
  options.iterate_upper_bound = &upper_bound;
  const std::unique_ptr<rocksdb::Iterator> entry(db_->NewIterator(options));
  std::vector<std::string> values;
  for (entry->SeekToLast(); entry->Valid() && values.size() < limit; entry->Prev()) {
    values.push_back(entry->value().ToString());
  }
  RETURN_IF_ERROR(FromRocksDb(entry->status()));
  return values;
}

}  // namespace faultgrid
