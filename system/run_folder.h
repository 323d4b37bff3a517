#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "system/descriptor.h"

namespace faultgrid {

// The folder `run` in a store, where its coordinator and its owner's commands meet. Only the owner
// may enter it, and that is all the access check that its socket has.
class RunFolder {
 public:
  // NotFound if no coordinator has ever run on `store`.
  static absl::StatusOr<RunFolder> Open(const std::filesystem::path& store);
  // Makes the folder, and the store's, if need be.
  static absl::StatusOr<RunFolder> Create(const std::filesystem::path& store);

  // The socket's gRPC address, valid in this process while this object lives. It is short enough
  // for a socket however long the store's path is.
  std::string SocketAddress() const;

  // AlreadyExists if a coordinator on this host holds the store, and FailedPrecondition if one on
  // another host does. The error names it.
  absl::Status CheckFree() const;

  // Makes this process the store's coordinator while this object lives, or fails like CheckFree.
  absl::Status Lock();

  // Whether the store has been deleted since Lock.
  bool IsGone() const;

 private:
  RunFolder(std::filesystem::path store, Descriptor folder)
      : store_(std::move(store)), folder_(std::move(folder)) {}

  std::filesystem::path store_;
  Descriptor folder_;
  Descriptor lock_;
};

}  // namespace faultgrid
