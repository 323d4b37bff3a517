#include "engine/localization/pnn_rbf.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "engine/localization/rbf_network.h"
#include "engine/localization/symptoms.h"

namespace faultgrid {
namespace {

// Of the Parzen windows, on symptom vectors of length 1.
constexpr double kWindowWidth = 0.3;

// What a sample is to a fault.
enum class Role {
  kTrigger,
  // It triggers a related fault, or none that is known, so it is no evidence either way.
  kUndecided,
  kUnrelatedTrigger,
  kPassing,
};

// Faults by samples.
std::vector<std::vector<Role>> RolesOf(const std::vector<Symptom>& symptoms,
                                       const std::vector<FailureGroup>& triggers,
                                       const std::vector<NetworkSample>& samples) {
  const std::vector<std::vector<uint32_t>> related = RelatedFaults(symptoms, triggers);
  std::vector<std::vector<Role>> roles(triggers.size());
  for (size_t fault = 0; fault < triggers.size(); ++fault) {
    for (const NetworkSample& sample : samples) {
      Role role = sample.failure ? Role::kUndecided : Role::kPassing;
      for (uint32_t other = 0; other < triggers.size() && role != Role::kTrigger; ++other) {
        if (!sample.failure || !Holds(triggers[other], *sample.failure)) continue;
        if (other == fault) {
          role = Role::kTrigger;
        } else if (!std::ranges::binary_search(related[fault], other)) {
          role = Role::kUnrelatedTrigger;
        }
      }
      roles[fault].push_back(role);
    }
  }
  return roles;
}

// The pattern layer: a window at each sample, for an input with these cosines to them.
std::vector<double> Windows(std::vector<double> cosines) {
  for (double& value : cosines) value = std::exp((value - 1) / (kWindowWidth * kWindowWidth));
  return cosines;
}

// The summation layer: p(fault) - p(not fault), from the two classes' densities at equal priors.
double Support(const std::vector<double>& windows, const std::vector<Role>& roles,
               const std::vector<NetworkSample>& samples) {
  double sums[2] = {};
  double weights[2] = {};
  for (size_t i = 0; i < samples.size(); ++i) {
    if (roles[i] == Role::kUndecided) continue;
    const int side = roles[i] == Role::kTrigger ? 1 : 0;
    sums[side] += samples[i].weight * windows[i];
    weights[side] += samples[i].weight;
  }
  const double against = weights[0] > 0 ? sums[0] / weights[0] : 0;
  const double in_favour = weights[1] > 0 ? sums[1] / weights[1] : 0;
  return in_favour + against > 0 ? (in_favour - against) / (in_favour + against) : 0;
}

// A test's symptom vector has two halves of equal length: the locations that it runs, and the marks
// of its failure. A test without marks has only the first.
struct SymptomVector {
  const std::vector<uint32_t>* marks = nullptr;
  double marks_length = 0;

  explicit SymptomVector(const std::vector<uint32_t>& all)
      : marks(&all), marks_length(std::sqrt(all.size())) {}

  double Cosine(const SymptomVector& other, double coverage_cosine) const {
    const double lengths = marks_length * other.marks_length;
    const double marks_cosine = lengths > 0 ? SharedCount(*marks, *other.marks) / lengths : 0;
    const int halves = (marks_length > 0 ? 2 : 1) * (other.marks_length > 0 ? 2 : 1);
    return (coverage_cosine + marks_cosine) / std::sqrt(halves);
  }
};

}  // namespace

Supports EstimateSupports(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers,
                          const std::vector<NetworkSample>& samples, const Matrix& cosines) {
  const std::vector<Symptom> symptoms = ReadSymptoms(spectrum);
  const std::vector<std::vector<Role>> roles = RolesOf(symptoms, triggers, samples);
  const std::vector<uint32_t> no_marks;
  std::vector<uint32_t> all_marks;
  BitSet all_locations;
  std::vector<SymptomVector> vectors;
  for (const NetworkSample& sample : samples) {
    vectors.emplace_back(sample.failure ? symptoms[*sample.failure].marks : no_marks);
    std::ranges::copy(*vectors.back().marks, std::back_inserter(all_marks));
    if (sample.failure) all_locations.AddAll(sample.locations);
  }

  Supports supports{.of_samples = Matrix(samples.size(), triggers.size())};
  std::vector<double> to_samples(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    for (size_t j = 0; j < samples.size(); ++j) {
      to_samples[j] = vectors[i].Cosine(vectors[j], cosines[i][j]);
    }
    const std::vector<double> windows = Windows(to_samples);
    for (size_t fault = 0; fault < triggers.size(); ++fault) {
      const Role role = roles[fault][i];
      supports.of_samples[i][fault] = role == Role::kTrigger ? 1
                                      : role == Role::kUnrelatedTrigger
                                          ? -1
                                          : Support(windows, roles[fault], samples);
    }
  }

  MakeSet(all_marks);
  const SymptomVector ideal(all_marks);
  const double ideal_length = std::sqrt(all_locations.Count());
  for (size_t j = 0; j < samples.size(); ++j) {
    const double shared = all_locations.CountShared(samples[j].locations);
    to_samples[j] = ideal.Cosine(vectors[j], shared / (ideal_length * samples[j].length));
  }
  const std::vector<double> windows = Windows(to_samples);
  for (const std::vector<Role>& role : roles) {
    supports.ideal.push_back(Support(windows, role, samples));
  }
  return supports;
}

Diagnosis LocateByPnnRbf(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers) {
  const size_t locations = spectrum.locations().size();
  if (triggers.empty() || spectrum.CoveredFailures().empty()) return ReadSideBySide({}, locations);
  const std::vector<NetworkSample> samples = SampleForNetworks(spectrum);
  const Matrix cosines = CoverageCosines(samples);
  const Supports supports = EstimateSupports(spectrum, triggers, samples, cosines);

  // A fault's input is coverage times support. The network's distance sees only directions, so the
  // support is carried by the target. Left in the input, its sign would put a passing test far from
  // the very lines that it runs, and clear none of them.
  const RbfNetwork network(samples, cosines);
  std::vector<SuspectedFault> faults;
  for (size_t fault = 0; fault < triggers.size(); ++fault) {
    std::vector<double> targets(samples.size());
    for (size_t i = 0; i < samples.size(); ++i)
      targets[i] = (1 + supports.of_samples[i][fault]) / 2;
    const double ideal = (1 + supports.ideal[fault]) / 2;
    faults.push_back({triggers[fault], network.ScoreLocations(targets, ideal, locations)});
  }
  return ReadSideBySide(std::move(faults), locations);
}

}  // namespace faultgrid
