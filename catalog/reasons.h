#pragma once

#include <cstdint>
#include <string>

#include "engine/selection/signals.h"

namespace faultgrid {

// Says why `auto` suggests a test for a report.
class TestReasons {
 public:
  // `signals` has measured `evidence` for `query`. All must outlive this.
  TestReasons(const Signals& signals, const BugQuery& query, const TestEvidence& evidence,
              MatchFinder matches)
      : signals_(signals), query_(query), evidence_(evidence), matches_(std::move(matches)) {}

  // Such as "failed for similar bug BUG-7; matches: bookmark, context menu".
  std::string For(uint32_t test) const;

 private:
  const Signals& signals_;
  const BugQuery& query_;
  const TestEvidence& evidence_;
  const MatchFinder matches_;
};

}  // namespace faultgrid
