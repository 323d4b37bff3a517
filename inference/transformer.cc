#include "inference/transformer.h"

#ifndef FAULTGRID_ONNXRUNTIME_PATH

namespace faultgrid {

absl::Status FindRuntime() {
  return absl::FailedPreconditionError(
      "this faultgrid was built without ONNX Runtime (`make` sets it up where it can)");
}

absl::StatusOr<std::unique_ptr<Transformer>> Transformer::Load(absl::string_view /*onnx*/) {
  return FindRuntime();
}

}  // namespace faultgrid

#else

#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "system/files.h"

#define ORT_API_MANUAL_INIT
#include <onnxruntime_cxx_api.h>

namespace faultgrid {
namespace {

// That of ONNX Runtime 1.14. Later releases still serve it, and nothing newer is used here.
constexpr uint32_t kApiVersion = 14;

std::string RuntimePath() {
  const char* chosen = std::getenv("FAULTGRID_ONNXRUNTIME");
  return chosen != nullptr && *chosen != '\0' ? chosen : FAULTGRID_ONNXRUNTIME_PATH;
}

// The library and its environment stay until the process ends.
absl::StatusOr<Ort::Env*> LoadRuntime() {
  RETURN_IF_ERROR(FindRuntime());
  void* library = dlopen(RuntimePath().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "OrtGetApiBase");
  if (entry == nullptr) {
    return absl::FailedPreconditionError(absl::StrCat("cannot load ONNX Runtime: ", dlerror()));
  }
  const OrtApi* api = reinterpret_cast<decltype(&OrtGetApiBase)>(entry)()->GetApi(kApiVersion);
  if (api == nullptr) return absl::FailedPreconditionError("ONNX Runtime is older than 1.14");
  Ort::InitApi(api);
  auto* environment = new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "faultgrid");
  environment->DisableTelemetryEvents();
  return environment;
}

Ort::SessionOptions SessionOptions() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  options.SetGraphOptimizationLevel(ORT_ENABLE_ALL);
  // A plan of the memory holds for one length of text only.
  options.DisableMemPattern();
  return options;
}

class OnnxTransformer final : public Transformer {
 public:
  OnnxTransformer(Ort::Env& environment, absl::string_view onnx)
      : session_(environment, onnx.data(), onnx.size(), SessionOptions()) {
    const Ort::AllocatorWithDefaultOptions allocator;
    for (size_t i = 0; i < session_.GetInputCount(); ++i) {
      inputs_.emplace_back(session_.GetInputNameAllocated(i, allocator).get());
    }
    output_ = session_.GetOutputNameAllocated(0, allocator).get();
  }

  absl::StatusOr<Output> Run(std::span<const int64_t> tokens) const override try {
    const int64_t shape[] = {1, std::ssize(tokens)};
    std::vector<int64_t> ids(tokens.begin(), tokens.end());
    std::vector<int64_t> mask(tokens.size(), 1);
    std::vector<int64_t> types(tokens.size(), 0);
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
    std::vector<const char*> names;
    std::vector<Ort::Value> values;
    for (const std::string& name : inputs_) {
      auto& data = name == "attention_mask" ? mask : name == "token_type_ids" ? types : ids;
      names.push_back(name.c_str());
      values.push_back(Ort::Value::CreateTensor(memory, data.data(), data.size(), shape, 2));
    }
    const char* wanted = output_.c_str();
    const std::vector<Ort::Value> outputs = session_.Run(Ort::RunOptions(nullptr), names.data(),
                                                         values.data(), values.size(), &wanted, 1);
    const auto tensor = outputs[0].GetTensorTypeAndShapeInfo();
    if (tensor.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
        tensor.GetDimensionsCount() < 2 || tensor.GetElementCount() == 0) {
      return absl::InvalidArgumentError("the text model does not give vectors of 32-bit floats");
    }
    const auto* first = outputs[0].GetTensorData<float>();
    return Output{.dimension = static_cast<size_t>(tensor.GetShape().back()),
                  .vectors = {first, first + tensor.GetElementCount()}};
  } catch (const Ort::Exception& error) {
    return absl::InvalidArgumentError(absl::StrCat("the text model failed: ", error.what()));
  }

 private:
  // Its Run is safe from any thread, though not const.
  mutable Ort::Session session_;
  std::vector<std::string> inputs_;
  std::string output_;
};

}  // namespace

absl::Status FindRuntime() {
  if (Exists(RuntimePath())) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "ONNX Runtime is not at ", RuntimePath(), " (FAULTGRID_ONNXRUNTIME names another place)"));
}

absl::StatusOr<std::unique_ptr<Transformer>> Transformer::Load(absl::string_view onnx) try {
  static const absl::StatusOr<Ort::Env*> environment = LoadRuntime();
  RETURN_IF_ERROR(environment.status());
  // This key makes the runtime read weights from a path, and no client may name one.
  if (absl::StrContains(onnx, "location")) {
    return absl::InvalidArgumentError(
        "the text model keeps its weights in other files; export it as a single ONNX file");
  }
  return std::make_unique<OnnxTransformer>(**environment, onnx);
} catch (const Ort::Exception& error) {
  return absl::InvalidArgumentError(absl::StrCat("cannot load the text model: ", error.what()));
}

}  // namespace faultgrid

#endif
