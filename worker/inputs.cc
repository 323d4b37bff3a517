#include "worker/inputs.h"

#include <algorithm>

#include "faultgrid/v1/predict.pb.h"
#include "protocol/table_message.h"

namespace faultgrid {
namespace {

// A value, its rank and at worst a level for each cell, and some bookkeeping for each column.
size_t MemoryOf(const Dataset& data) { return data.columns().size() * (data.rows() * 20 + 256); }

}  // namespace

absl::StatusOr<std::string> Inputs::Blob(const std::string& hash) const {
  ASSIGN_OR_RETURN(const Digest digest, Digest::FromBytes(hash));
  return fetch_(digest);
}

absl::StatusOr<std::vector<std::string>> Inputs::ModuleNames(const std::string& hash) const {
  ASSIGN_OR_RETURN(const auto list, Message<v1::ModuleNames>(hash));
  return std::vector(list.names().begin(), list.names().end());
}

absl::StatusOr<std::shared_ptr<const Dataset>> Inputs::Table(const std::string& hash) {
  if (const auto cached = std::ranges::find(tables_, hash, &CachedTable::hash);
      cached != tables_.end()) {
    tables_.splice(tables_.begin(), tables_, cached);
    return cached->data;
  }
  ASSIGN_OR_RETURN(const auto message, Message<v1::Table>(hash));
  ASSIGN_OR_RETURN(Dataset data, FromMessage(message));
  cached_bytes_ += MemoryOf(data);
  tables_.push_front({.hash = hash, .data = std::make_shared<const Dataset>(std::move(data))});
  while (cached_bytes_ > cache_bytes_ && tables_.size() > 1) {
    cached_bytes_ -= MemoryOf(*tables_.back().data);
    tables_.pop_back();
  }
  return tables_.front().data;
}

}  // namespace faultgrid
