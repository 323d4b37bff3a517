#include "worker/tasks/locate_tasks.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "engine/localization/measures.h"
#include "engine/localization/methods.h"
#include "protocol/spectrum_message.h"
#include "system/process.h"
#include "worker/tasks/fault_ranking.h"

namespace faultgrid {
namespace {

absl::StatusOr<Spectrum> SpectrumOf(const std::string& hash, const Inputs& inputs) {
  ASSIGN_OR_RETURN(v1::TestSpectrum message, inputs.Message<v1::TestSpectrum>(hash));
  return FromMessage(std::move(message));
}

absl::StatusOr<std::vector<KnownFault>> FaultsOf(
    const google::protobuf::RepeatedPtrField<v1::KnownFault>& messages, const Spectrum& spectrum) {
  const auto rises_below = [](const std::vector<uint32_t>& indexes, size_t end) {
    return std::ranges::adjacent_find(indexes, std::greater_equal()) == indexes.end() &&
           (indexes.empty() || indexes.back() < end);
  };
  std::vector<KnownFault> faults;
  for (const v1::KnownFault& message : messages) {
    faults.push_back({{message.locations().begin(), message.locations().end()},
                      {message.failures().begin(), message.failures().end()}});
    if (!rises_below(faults.back().locations, spectrum.locations().size()) ||
        !rises_below(faults.back().triggers, spectrum.failures().size())) {
      return absl::InvalidArgumentError("a fault does not fit its test run");
    }
  }
  return faults;
}

std::vector<FailureGroup> TriggersOf(const std::vector<KnownFault>& faults) {
  std::vector<FailureGroup> triggers;
  for (const KnownFault& fault : faults) {
    if (!fault.triggers.empty()) triggers.push_back(fault.triggers);
  }
  return triggers;
}

absl::Status AddLessons(const v1::LocatorLessons& message, double factor,
                        std::vector<LocatorLesson>& lessons) {
  for (const v1::LocatorLessons::Lesson& one : message.lessons()) {
    const size_t rows = one.log_counts_size();
    if (std::cmp_not_equal(one.signals_size(), rows * kSignalCount) || one.faulty_rows() == 0 ||
        one.faulty_rows() > rows) {
      return absl::InvalidArgumentError("a lesson is damaged");
    }
    LocatorLesson lesson = {factor * one.weight(),
                            one.faulty_rows(),
                            std::vector<LocatorSignals>(rows),
                            {one.log_counts().begin(), one.log_counts().end()}};
    for (size_t row = 0; row < rows; ++row) {
      std::copy_n(one.signals().data() + row * kSignalCount, kSignalCount, lesson.rows[row].data());
    }
    lessons.push_back(std::move(lesson));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TaskOutput> Run(const v1::LocateTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const LocatorMethod* method, FindLocatorMethod(task.method()));
  ASSIGN_OR_RETURN(const Spectrum spectrum, SpectrumOf(task.spectrum(), inputs));
  ASSIGN_OR_RETURN(const std::vector<KnownFault> known, FaultsOf(task.triggers(), spectrum));
  const Diagnosis diagnosis = method->locate(spectrum, {.triggers = TriggersOf(known)});
  return TaskOutput{.artifact = DescribeDiagnosis(diagnosis, spectrum, task).SerializeAsString()};
}

absl::StatusOr<TaskOutput> Run(const v1::DrawLessonsTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const Spectrum spectrum, SpectrumOf(task.spectrum(), inputs));
  ASSIGN_OR_RETURN(const std::vector<KnownFault> faults, FaultsOf(task.faults(), spectrum));
  v1::LocatorLessons message;
  for (const LocatorLesson& lesson : DrawLessons(spectrum, faults)) {
    v1::LocatorLessons::Lesson& one = *message.add_lessons();
    one.set_weight(lesson.weight);
    one.set_faulty_rows(lesson.faulty_rows);
    for (const LocatorSignals& row : lesson.rows)
      one.mutable_signals()->Add(row.begin(), row.end());
    one.mutable_log_counts()->Add(lesson.log_counts.begin(), lesson.log_counts.end());
  }
  return TaskOutput{.artifact = message.SerializeAsString()};
}

absl::StatusOr<TaskOutput> Run(const v1::FitLocatorTask& task, Inputs& inputs) {
  std::vector<LocatorLesson> lessons;
  for (const v1::FitLocatorTask::Program& program : task.programs()) {
    for (const std::string& hash : program.cases()) {
      ASSIGN_OR_RETURN(const auto message, inputs.Message<v1::LocatorLessons>(hash));
      RETURN_IF_ERROR(AddLessons(message, WeightOfCase(program.cases_size()), lessons));
    }
  }
  const LocatorWeights weights = FitWeights(lessons);
  TaskOutput output;
  output.result.mutable_locator_fit()->mutable_weights()->Add(weights.begin(), weights.end());
  return output;
}

absl::StatusOr<TaskOutput> Run(const v1::JudgeLocatorTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const LocatorMethod* method, FindLocatorMethod(task.method()));
  ASSIGN_OR_RETURN(const Spectrum spectrum, SpectrumOf(task.spectrum(), inputs));
  ASSIGN_OR_RETURN(const std::vector<KnownFault> faults, FaultsOf(task.faults(), spectrum));
  Clues clues;
  if (task.with_triggers()) clues.triggers = TriggersOf(faults);
  if (task.fit().weights_size() == kSignalCount) {
    std::ranges::copy(task.fit().weights(), clues.weights.begin());
  }
  const double start = ThreadCpuSeconds();
  const Diagnosis diagnosis = method->locate(spectrum, clues);
  const double seconds = ThreadCpuSeconds() - start;

  TaskOutput output;
  v1::LocatorVerdict& verdict = *output.result.mutable_locator_verdict();
  auto measures = JudgeDiagnosis(diagnosis, faults);
  measures.emplace_back("seconds", seconds);
  for (const auto& [name, value] : measures) {
    v1::LocatorVerdict::Measure& measure = *verdict.add_measures();
    measure.set_name(name);
    measure.set_value(value);
  }
  for (const uint32_t location : HeadOfRanking(diagnosis.scores)) verdict.add_head(location);
  return output;
}

}  // namespace faultgrid
