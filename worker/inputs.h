#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/digest.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "engine/data/dataset.h"

namespace faultgrid {

// What tasks read: blobs by their hashes, and a bounded cache of the tables made from them. For one
// thread.
class Inputs {
 public:
  using Fetch = std::function<absl::StatusOr<std::string>(const Digest&)>;

  // The table that was last used stays even if it is larger than `cache_bytes`.
  Inputs(Fetch fetch, size_t cache_bytes) : fetch_(std::move(fetch)), cache_bytes_(cache_bytes) {}

  absl::StatusOr<std::string> Blob(const std::string& hash) const;
  template <typename Type>
  absl::StatusOr<Type> Message(const std::string& hash) const {
    ASSIGN_OR_RETURN(const std::string bytes, Blob(hash));
    return ParseMessage<Type>(bytes);
  }
  absl::StatusOr<std::shared_ptr<const Dataset>> Table(const std::string& hash);
  // Per row, or empty.
  absl::StatusOr<std::vector<std::string>> ModuleNames(const std::string& hash) const;

 private:
  struct CachedTable {
    std::string hash;
    std::shared_ptr<const Dataset> data;
  };

  const Fetch fetch_;
  const size_t cache_bytes_;
  // Most recently used first.
  std::list<CachedTable> tables_;
  size_t cached_bytes_ = 0;
};

}  // namespace faultgrid
