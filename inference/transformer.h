#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// ONNX Runtime is optional. It is loaded with the first network, from FAULTGRID_ONNXRUNTIME or from
// where the build found it.

namespace faultgrid {

// FailedPrecondition, with the remedy, if there is no runtime to load. This does not load it.
absl::Status FindRuntime();

// A transformer that gives a vector for each token. Any thread may run it, and a run uses only that
// thread.
class Transformer {
 public:
  struct Output {
    size_t dimension;
    // Token by token, or just one if the network pools them itself.
    std::vector<float> vectors;
  };

  // InvalidArgument if the bytes are no such network in ONNX format.
  static absl::StatusOr<std::unique_ptr<Transformer>> Load(absl::string_view onnx);
  virtual ~Transformer() = default;

  virtual absl::StatusOr<Output> Run(std::span<const int64_t> tokens) const = 0;
};

}  // namespace faultgrid
