#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/digest.h"
#include "faultgrid/v1/job.pb.h"
#include "faultgrid/v1/task.pb.h"

namespace rocksdb {
class DB;
}  // namespace rocksdb

namespace faultgrid {

namespace v1 {
class CatalogEvent;
class CatalogRecord;
}  // namespace v1

using JobId = uint64_t;

// Changes that reach a store together or not at all.
class Changes {
 public:
  // `hash` must be that of `content`.
  void PutBlob(const Digest& hash, std::string content);
  void PutResult(const Digest& task, const v1::TaskResult& result);
  // Records a new job, and the request that made it.
  void AddJob(const v1::Job& job, const v1::JobSpec& spec, absl::string_view request_id);
  void EndJob(const v1::Job& job, const v1::JobAnswer& answer);
  void DeleteJob(JobId id);
  void PutMetaBase(absl::string_view name, const v1::MetaBase& base);
  void DeleteMetaBase(absl::string_view name);
  void PutCatalog(const v1::CatalogRecord& record);
  // A catalog's events are numbered from 0, without gaps.
  void AddCatalogEvent(absl::string_view name, uint64_t number, const v1::CatalogEvent& event);
  // A list that a tester was shown, under its hexadecimal id.
  void PutShownList(absl::string_view name, const v1::Feedback& list);

  bool empty() const { return entries_.empty(); }

 private:
  friend class Store;

  // A key, and its new value or none.
  std::vector<std::pair<std::string, std::optional<std::string>>> entries_;
};

// Everything that a coordinator keeps; docs/architecture.md has the layout. Any thread may call
// it. A getter gives NotFound for what is not there.
class Store {
 public:
  // Opens or makes the store in `folder`, which must exist. One of a newer format is refused
  // untouched.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& folder);
  ~Store();

  // The changes, and all earlier ones, are on disk and synced when this succeeds. Callers that
  // arrive during a sync share the next one.
  absl::Status Commit(const Changes& changes);
  // Like Commit, but a power cut before the next Commit may undo the changes.
  absl::Status Stage(const Changes& changes);

  bool HasBlob(const Digest& hash) const;
  absl::StatusOr<std::string> GetBlob(const Digest& hash) const;
  absl::StatusOr<v1::TaskResult> GetResult(const Digest& task) const;

  absl::StatusOr<v1::Job> GetJob(JobId id) const;
  absl::StatusOr<v1::JobSpec> GetSpec(JobId id) const;
  // A serialized v1::JobAnswer, once the job has ended.
  absl::StatusOr<std::string> GetAnswer(JobId id) const;
  absl::StatusOr<JobId> JobOfRequest(absl::string_view request_id) const;
  // Up to `limit` jobs with ids below `before`, newest first.
  absl::StatusOr<std::vector<v1::Job>> ListJobs(JobId before, size_t limit) const;
  // The jobs that were added and have not ended.
  absl::StatusOr<std::vector<JobId>> UnendedJobs() const;
  // The highest id ever added, or 0.
  absl::StatusOr<JobId> LastJobId() const;

  absl::StatusOr<v1::MetaBase> GetMetaBase(absl::string_view name) const;
  // In alphabetical order.
  absl::StatusOr<std::vector<std::string>> MetaBaseNames() const;

  absl::StatusOr<v1::CatalogRecord> GetCatalog(absl::string_view name) const;
  // By name.
  absl::StatusOr<std::vector<v1::CatalogRecord>> ListCatalogs() const;
  // Oldest first.
  absl::StatusOr<std::vector<v1::CatalogEvent>> CatalogEvents(absl::string_view name) const;
  absl::StatusOr<v1::Feedback> GetShownList(absl::string_view name, absl::string_view id) const;
  // Commits the removal of all that is kept of a catalog with so many events.
  absl::Status DeleteCatalog(absl::string_view name, uint64_t events);

 private:
  explicit Store(std::unique_ptr<rocksdb::DB> db);

  absl::Status Write(const Changes& changes, bool sync);
  absl::StatusOr<std::string> Get(const std::string& key) const;
  // Up to `limit` values whose keys are in [first, last), from the last down.
  absl::StatusOr<std::vector<std::string>> ScanDown(const std::string& first,
                                                    const std::string& last, size_t limit) const;

  const std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace faultgrid
