#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "formats/model/text_model.h"

namespace faultgrid {

// A model is named by a folder or by "OWNER/NAME" on the hub. That gives its onnx/model.onnx, and
// with ":VARIANT" added, its onnx/model_VARIANT.onnx.
inline constexpr const char* kDefaultModel = "Xenova/all-MiniLM-L6-v2:quantized";

struct ModelSource {
  // Keeps downloaded models.
  std::filesystem::path cache;
  // Empty to download nothing.
  std::string hub;
  // Told the bytes of the network that have come, and how many it has.
  std::function<void(size_t, size_t)> progress;

  // The user's cache folder, and Hugging Face or HF_ENDPOINT.
  static ModelSource FromEnvironment();
};

struct ModelFiles {
  std::filesystem::path folder;
  std::string network;
  TextModelSettings settings;
};

// Reads a model, after downloading it if need be. The default model is pinned to a revision and to
// checksums; another's network is checked against the SHA-256 that the hub states.
absl::StatusOr<ModelFiles> GetModel(const std::string& name, const ModelSource& source);

}  // namespace faultgrid
