#include "engine/prediction/next_release.h"
namespace faultgrid {
std::vector<ModuleHistory> TraceModules(const EarlierRelease&, const LaterRelease&) { return {}; }
Matrix ReleaseSignals(const EarlierRelease&, const LaterRelease&, std::span<const ModuleHistory>) {
  return {};
}
std::vector<double> WeighSignals(const Matrix&, const SignalWeights&, double) { return {}; }
SignalWeights FitSignalWeights(std::span<const LabelledRelease>) { return {}; }
}  // namespace faultgrid
