#include "engine/learners/saved_model.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/learners/catalog.h"

namespace faultgrid {
namespace {

// A learner checks that its saved numbers are safe to use. Whether they make sense shows here.
class LoadedModel final : public Model {
 public:
  explicit LoadedModel(std::unique_ptr<Model> model) : model_(std::move(model)) {}

  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    ASSIGN_OR_RETURN(Probabilities answer, model_->Predict(columns, rows));
    for (size_t i = 0; i < rows.size(); ++i) {
      if (!std::ranges::all_of(answer[i], [](double p) { return p >= 0 && p <= 1; })) {
        return DamagedModelError();
      }
    }
    return answer;
  }

  std::optional<Matrix> Contributions(std::span<const Column> columns,
                                      std::span<const Row> rows) const override {
    return model_->Contributions(columns, rows);
  }

  absl::Status Save(ByteWriter& out) const override { return model_->Save(out); }

 private:
  std::unique_ptr<Model> model_;
};

}  // namespace

absl::Status SaveModel(const LearnerKind& kind, const Model& model, ByteWriter& out) {
  out.Write(kind.name, OwnVersion(kind.version));
  return model.Save(out);
}

absl::StatusOr<std::unique_ptr<Model>> LoadModel(ByteReader& in, std::span<const Column> columns,
                                                 int classes) {
  std::string name;
  std::string version;
  in.Read(name, version);
  const auto kind = std::ranges::find(AllLearnerKinds(), name, &LearnerKind::name);
  if (!in.Expect(kind != AllLearnerKinds().end() && !columns.empty() && classes >= 2)) {
    return in.status();
  }
  if (version != OwnVersion(kind->version)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the model is from version ", absl::CHexEscape(version.substr(0, 16)),
                     " of learner ", name, ", and this faultgrid has version ",
                     OwnVersion(kind->version), "; train and save it again"));
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Model> model, kind->load(in, columns, classes));
  return std::make_unique<LoadedModel>(std::move(model));
}

}  // namespace faultgrid
