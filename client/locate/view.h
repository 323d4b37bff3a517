#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "client/cli/report.h"
#include "engine/localization/test_run.h"
#include "faultgrid/v1/locate.pb.h"
#include "sources/coverage/source_tree.h"

namespace faultgrid {

// A ranking with all that is needed to show it.
struct RankingView {
  const v1::LocateSpec& spec;
  const v1::FaultRanking& ranking;
  std::vector<CodeLocation> places;
  SourceTree sources;
  // How much of each list to show; 0 for all.
  size_t top = 0;

  int Shown(const v1::FaultRanking::List& list) const {
    return top == 0 ? list.places_size() : std::min<size_t>(top, list.places_size());
  }
  // Empty if no fault fits the place.
  std::string FaultAt(uint32_t place) const {
    return ranking.fault_of(place) == 0 ? "" : ranking.faults(ranking.fault_of(place) - 1).name();
  }
};

// The faults with their failures and source lines, then the merged list.
void ReportFaults(RankingView& view, Report& report);

// What the ranking cannot explain, and the run's notes.
std::vector<std::string> RemarksOn(const RankingView& view);

}  // namespace faultgrid
