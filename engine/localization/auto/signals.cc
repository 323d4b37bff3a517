#include "engine/localization/auto/signals.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "engine/localization/formulas.h"

namespace faultgrid {
namespace {

// By symptom, by coverage, by both; and a lane that only fills the vector register.
using Views = std::array<float, 4>;
constexpr size_t kViews = 3;
constexpr size_t kSignalsPerView = kRecallByCoverage - kRecallBySymptom;

// The signals that all locations of a block share.
class BlockSignals {
 public:
  BlockSignals(const Spectrum& spectrum, const Witness& witness)
      : spectrum_(spectrum), place_(spectrum.blocks().size()) {
    const BitSet& run = spectrum.BlocksOfFailure(witness.failure);
    run.ForEach([&](uint32_t block) {
      place_[block] = blocks_.size();
      blocks_.push_back(block);
    });
    signals_.resize(blocks_.size());
    AddTallies();

    std::vector<Views> failed(spectrum.blocks().size());
    Views all_failed = {};
    for (const uint32_t other : spectrum.CoveredFailures()) {
      const auto square = [](float value) { return value * value; };
      const float symptom = witness.by_symptom[other];
      const float coverage = witness.by_coverage[other];
      const Views weight = {square(square(symptom * (1 - witness.apart[other]))),
                            square(square(coverage)), square(symptom * coverage), 0};
      const auto add_to = [weight](Views& sum) {
        for (size_t view = 0; view < weight.size(); ++view) sum[view] += weight[view];
      };
      add_to(all_failed);
      run.ForEachShared(spectrum.BlocksOfFailure(other),
                        [&](uint32_t block) { add_to(failed[block]); });
    }
    for (size_t view = 0; view < kViews; ++view) AddView(view, failed, all_failed[view]);
  }

  // The witness must run it.
  const LocatorSignals& Of(uint32_t location) const {
    return signals_[place_[spectrum_.BlockOf(location)]];
  }

 private:
  const Spectrum::Block& block(size_t i) const { return spectrum_.blocks()[blocks_[i]]; }

  void AddTallies() {
    const auto failures = static_cast<double>(spectrum_.CoveredFailures().size());
    for (size_t i = 0; i < blocks_.size(); ++i) {
      LocatorSignals& signals = signals_[i];
      signals[kFewPasses] = -std::log((block(i).passed + 0.5) / (spectrum_.passed() + 1));
      signals[kRunByAllFailures] =
          block(i).failed == failures ? std::log1p(failures * signals[kFewPasses]) : 0;
    }
  }

  // The last view's Ochiai stays in kFunctionSuspicion.
  void AddView(size_t view, const std::vector<Views>& failed, double all_failed) {
    const size_t offset = view * kSignalsPerView;
    std::vector<std::pair<float, uint32_t>> order;
    for (uint32_t i = 0; i < blocks_.size(); ++i) {
      const double weight = failed[blocks_[i]][view];
      const double passed = block(i).passed;
      const double recall = std::min(1.0, weight / all_failed);
      signals_[i][kRecallBySymptom + offset] = -std::log(1.02 - recall);
      signals_[i][kSurpriseBySymptom + offset] =
          std::log1p(weight * recall * std::log((spectrum_.passed() + 2) / (passed + 1)));
      order.emplace_back(Ochiai({weight, passed, all_failed}), i);
    }
    std::ranges::sort(order, std::greater());
    const float best = order.front().first;
    double before = 0;
    for (size_t first = 0, end = 0; first < order.size(); first = end) {
      double tied = 0;
      // The sums are in single precision, so their last digits depend on the order of the tests.
      for (; end < order.size() && order[first].first - order[end].first < 1e-5F * best; ++end) {
        tied += block(order[end].second).size;
      }
      const float rank = -std::log(before + (tied + 1) / 2);
      for (size_t i = first; i < end; ++i) {
        signals_[order[i].second][kRankBySymptom + offset] = rank;
        signals_[order[i].second][kFunctionSuspicion] = order[first].first / best;
      }
      before += tied;
    }
  }

  const Spectrum& spectrum_;
  // Those that the witness runs, and for each of those its place in this list.
  std::vector<uint32_t> blocks_;
  std::vector<uint32_t> place_;
  std::vector<LocatorSignals> signals_;
};

// A function that the witness runs, and where its locations are among the suspects.
struct RunFunction {
  const CodeMap::Function* function = nullptr;
  size_t first = 0;
  size_t count = 0;
};

// Adds the locations of `function` that the witness runs.
void AddFunction(const Spectrum& spectrum, const CodeMap::Function& function, const BitSet& run,
                 const BlockSignals& blocks, Suspects& suspects) {
  const size_t first = suspects.signals.size();
  float suspicion = 0;
  for (const uint32_t location : function.locations) {
    if (!run.Has(spectrum.BlockOf(location))) continue;
    suspects.locations.push_back(location);
    suspects.signals.push_back(blocks.Of(location));
    suspicion = std::max(suspicion, suspects.signals.back()[kFunctionSuspicion]);
  }
  for (LocatorSignals& signals : std::span(suspects.signals).subspan(first)) {
    signals[kFunctionSuspicion] = suspicion;
  }
}

void AddFrames(const Spectrum& spectrum, const std::vector<uint32_t>& frames,
               const std::vector<RunFunction>& functions, Suspects& suspects) {
  // Under a frame by so many lines, a line counts half as near.
  constexpr float kNearLines = 3;
  absl::flat_hash_map<uint32_t, size_t> depths;
  for (const uint32_t frame : frames) depths.try_emplace(frame, depths.size());
  if (depths.empty()) return;
  for (const auto& [function, first, count] : functions) {
    bool is_on_trace = false;
    uint32_t frame_line = 0;
    for (size_t i = first + count; i-- > first;) {
      LocatorSignals& signals = suspects.signals[i];
      const uint32_t line = spectrum.locations()[suspects.locations[i]].line;
      if (const auto depth = depths.find(suspects.locations[i]); depth != depths.end()) {
        signals[kInnermostFrame] = 1.0F / (depth->second + 1);
        signals[kOnTrace] = 1;
        is_on_trace = true;
        frame_line = line;
      }
      if (is_on_trace) signals[kJustBeforeFrame] = 1 / (1 + (frame_line - line) / kNearLines);
    }
    for (size_t i = first; is_on_trace && i < first + count; ++i) {
      suspects.signals[i][kFunctionOnTrace] = 1;
    }
  }
}

// The words of a test's own name, and of its class or file: the last two parts of
// `pkg.Suite#name`, `Suite.name/0` or `tests/suite.py::name[case]`.
std::pair<Words, Words> WordsOfTest(absl::string_view name) {
  const auto take_last = [&name] {
    const size_t start = name.find_last_of("#.:/") + 1;
    Words words = WordsOf(name.substr(start));
    name = name.substr(0, name.substr(0, start).find_last_not_of("#.:/") + 1);
    return words;
  };
  name = name.substr(0, name.find_first_of("[("));
  name = name.substr(0, name.find_last_not_of("/0123456789") + 1);
  const Words own = take_last();
  const Words suite = take_last();
  return {own, suite == Words{"py"} ? take_last() : suite};
}

void AddNames(absl::string_view test_name, absl::string_view message,
              const std::vector<RunFunction>& functions, Suspects& suspects) {
  absl::flat_hash_map<absl::string_view, int> uses;
  for (const RunFunction& one : functions) {
    for (const std::string& word : one.function->name) ++uses[word];
  }
  const auto rarity = [&](const std::string& word) {
    return std::log1p(functions.size() / std::max<double>(1, uses[word]));
  };
  const auto share_in = [&](const Words& words, const Words& text) {
    const double shared = SharedWeight(words, text, rarity);
    return shared > 0 ? shared / SharedWeight(words, words, rarity) : 0;
  };
  const auto [own, suite] = WordsOfTest(test_name);
  const Words said = WordsOf(message);
  for (const auto& [function, first, count] : functions) {
    const double shared = SharedCount(function->module, suite);
    const std::array<double, kSignalCount - kFunctionInTestName> values = {
        share_in(function->name, own), share_in(own, function->name),
        shared / std::max(1.0, function->module.size() + suite.size() - shared),
        share_in(function->name, said),
        !function->name.empty() && function->name == function->module ? 0.0 : 1.0};
    for (LocatorSignals& signals : std::span(suspects.signals).subspan(first, count)) {
      std::ranges::copy(values, signals.begin() + kFunctionInTestName);
    }
  }
}

}  // namespace

Suspects GatherSignals(const Spectrum& spectrum, const CodeMap& code, const Witness& witness,
                       const Symptom& symptom) {
  const BlockSignals blocks(spectrum, witness);
  Suspects suspects;
  std::vector<RunFunction> functions;
  for (const CodeMap::Function& function : code.functions) {
    const size_t first = suspects.signals.size();
    AddFunction(spectrum, function, spectrum.BlocksOfFailure(witness.failure), blocks, suspects);
    const size_t count = suspects.signals.size() - first;
    if (count > 0) functions.push_back({&function, first, count});
  }
  AddFrames(spectrum, symptom.frames, functions, suspects);
  AddNames(spectrum.failures()[witness.failure].name, symptom.message, functions, suspects);
  return suspects;
}

}  // namespace faultgrid
