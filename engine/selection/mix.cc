#include "engine/selection/mix.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "engine/selection/ranking.h"

namespace faultgrid {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// These settings and the prior weights were chosen on the first half of one benchmark's links;
// docs/test-selection.md says which.
constexpr double kPriorStrength = 10;
// A test's first link counts for more, since a test that has never failed must still be found.
constexpr double kFirstLinkWeight = 1.5;
// The latest so many are enough for so few weights.
constexpr size_t kMaxBugs = 2000;
// A bug's tests are set against the leading others, and against a sample of the rest.
constexpr size_t kRivals = 80;
constexpr size_t kSampled = 40;
constexpr int kMaxIterations = 20;

// One past bug.
struct Lesson {
  // A column for each test that takes part.
  MatrixXd signals;
  // The logarithm of the number of tests that each stands for.
  VectorXd log_counts;
  // The weight of the bug's links, and the sum of their tests' signals under those weights.
  double weight = 0;
  VectorXd target = VectorXd::Zero(Signal::kCount);
};

Lesson MakeLesson(const TestEvidence& evidence, std::span<const uint32_t> relevant,
                  Random& random) {
  std::vector<float> scores = Combine(evidence, PriorMix(evidence.has_embeddings));
  std::vector<uint32_t> tests(relevant.begin(), relevant.end());
  for (const uint32_t test : relevant) scores[test] = kExcluded;
  for (const uint32_t test : Best(scores, kRivals)) scores[tests.emplace_back(test)] = kExcluded;
  std::vector<uint32_t> rest;
  for (uint32_t test = 0; test < scores.size(); ++test) {
    if (scores[test] != kExcluded) rest.push_back(test);
  }
  const size_t sampled = std::min(kSampled, rest.size());
  for (size_t i = 0; i < sampled; ++i) tests.push_back(rest[random.Below(rest.size())]);

  Lesson lesson{.signals = MatrixXd(size_t{Signal::kCount}, tests.size()),
                .log_counts = VectorXd::Zero(std::ssize(tests))};
  for (size_t i = 0; i < tests.size(); ++i) {
    for (size_t signal = 0; signal < Signal::kCount; ++signal) {
      lesson.signals(signal, i) = evidence.signals[signal][tests[i]];
    }
    if (i < relevant.size()) {
      const double weight = lesson.signals(Signal::kUntried, i) > 0 ? kFirstLinkWeight : 1;
      lesson.weight += weight;
      lesson.target += weight * lesson.signals.col(i);
    } else if (i >= tests.size() - sampled) {
      lesson.log_counts[i] = std::log(static_cast<double>(rest.size()) / sampled);
    }
  }
  return lesson;
}

// The negative log posterior at some weights.
struct Loss {
  Loss(std::span<const Lesson> lessons, const VectorXd& weights, const VectorXd& prior)
      : value(kPriorStrength / 2 * (weights - prior).squaredNorm()),
        gradient(kPriorStrength * (weights - prior)),
        hessian(kPriorStrength * MatrixXd::Identity(weights.size(), weights.size())) {
    for (const Lesson& lesson : lessons) {
      VectorXd chances = lesson.signals.transpose() * weights + lesson.log_counts;
      const double highest = chances.maxCoeff();
      chances = (chances.array() - highest).exp();
      const double total = chances.sum();
      chances /= total;
      const VectorXd mean = lesson.signals * chances;
      const MatrixXd spread = (lesson.signals.colwise() - mean) * chances.cwiseSqrt().asDiagonal();
      value += lesson.weight * (highest + std::log(total)) - lesson.target.dot(weights);
      gradient += lesson.weight * mean - lesson.target;
      hessian.noalias() += lesson.weight * spread * spread.transpose();
    }
  }

  double value;
  VectorXd gradient;
  MatrixXd hessian;
};

// Newton's method, with a step that is halved until it gains. The loss is convex.
Mix Fit(std::span<const Lesson> lessons, Mix mix) {
  Eigen::Map<Eigen::VectorXf> result(mix.weights.data(), Signal::kCount);
  const VectorXd prior = result.cast<double>();
  VectorXd weights = prior;
  Loss loss(lessons, weights, prior);
  double step_size = 1;
  for (int i = 0; i < kMaxIterations; ++i) {
    const VectorXd step = step_size * loss.hessian.llt().solve(loss.gradient);
    if (step.lpNorm<Eigen::Infinity>() < 1e-3) break;
    if (Loss next(lessons, weights - step, prior); next.value < loss.value) {
      weights -= step;
      loss = std::move(next);
      step_size = 1;
    } else {
      step_size /= 2;
    }
  }
  result = weights.cast<float>();
  return mix;
}

}  // namespace

Mix PriorMix(bool for_embeddings) {
  struct Prior {
    size_t signal;
    float with_embeddings;
    float without;
  };
  constexpr Prior kPriors[] = {
      {Signal::kWords, 1.0, 1.3},
      {Signal::kSummaryWords, 0.6, 1.1},
      {Signal::kPairs, 1.5, 2.1},
      {Signal::kSummaryCovered, 1.4, 2.0},
      {Signal::kLength, 0.8, 0.9},
      {Signal::kSameTeam, 0, 0},
      {Signal::kSameComponent, 0.1, 0.4},
      {Signal::kComponentWords, 1.8, 1.8},
      {Signal::kComponentMatches, 0.6, 0.6},
      {Signal::kPopularity, 0.4, 0.6},
      {Signal::kRecency, 0.4, 0.3},
      {Signal::kUntried, 0.2, 0.2},
      {Signal::kSimilarBugs, 0.2, 0.8},
      {Signal::kComponentOfSimilarBugs, 0.4, 0.7},
      {Signal::kComponentHistory, 0.8, 0.7},
      {Signal::kMeaning, 2.4, 0},
      {Signal::kLikeBestMatches, 1.9, 0},
      {Signal::kLikeTestsOfSimilarBugs, 2.4, 0},
      {Signal::kBpr, 5.0, 0},
  };
  Mix mix{.weights = {}, .for_embeddings = for_embeddings};
  for (const Prior& prior : kPriors) {
    mix.weights[prior.signal] = for_embeddings ? prior.with_embeddings : prior.without;
  }
  return mix;
}

Mix LearnMix(std::span<const TestLink> links, Signals& signals) {
  const LinkIndex all(signals.corpus().tests.size(), links);
  std::vector<Lesson> lessons;
  Random random(0);
  for (const TestLink& link : links) {
    const size_t bugs_left = all.bugs().size() - signals.links().bugs().size();
    if (bugs_left <= kMaxBugs && signals.links().TestsOf(link.bug).empty()) {
      const TestEvidence evidence = signals.Measure(BugQuery::OfBug(signals.corpus(), link.bug));
      if (evidence.has_embeddings == signals.has_embeddings()) {
        lessons.push_back(MakeLesson(evidence, all.TestsOf(link.bug), random));
      }
    }
    signals.Add(link);
  }
  return Fit(lessons, PriorMix(signals.has_embeddings()));
}

std::vector<float> Combine(const TestEvidence& evidence, const Mix& mix) {
  const bool fits = mix.for_embeddings == evidence.has_embeddings;
  const auto weights = (fits ? mix : PriorMix(evidence.has_embeddings)).weights;
  std::vector<float> scores(evidence.signals[0].size());
  for (size_t signal = 0; signal < Signal::kCount; ++signal) {
    const std::vector<float>& values = evidence.signals[signal];
    for (size_t test = 0; test < scores.size(); ++test)
      scores[test] += weights[signal] * values[test];
  }
  return scores;
}

void Softmax(std::span<float> scores) {
  if (scores.empty()) return;
  const float highest = std::ranges::max(scores);
  double total = 0;
  for (float& score : scores) total += score = std::exp(score - highest);
  for (float& score : scores) score /= static_cast<float>(total);
}

}  // namespace faultgrid
