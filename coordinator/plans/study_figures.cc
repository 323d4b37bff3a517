#include "coordinator/plans/study_figures.h"

#include <algorithm>
#include <map>
#include <utility>

namespace faultgrid {

void StudyFigures::Add(const Case& one, const std::string& method, const std::string& measure,
                       double value, double weight) {
  v1::StudyRow& detail = *answer_.add_details();
  detail.set_set(one.name);
  detail.set_protocol(protocol_);
  detail.set_method(method);
  detail.set_measure(measure);
  detail.set_value(value);
  for (const std::string& set : one.sets) {
    auto mean = std::ranges::find_if(means_, [&](const Mean& known) {
      return known.sum.method() == method && known.sum.measure() == measure &&
             known.sum.set() == set;
    });
    if (mean == means_.end()) {
      mean = means_.insert(mean, {detail});
      mean->sum.set_set(set);
      mean->sum.set_value(0);
    }
    mean->sum.set_value(mean->sum.value() + weight * value);
    mean->weight += weight;
    ++mean->count;
  }
}

void StudyFigures::Finish() {
  std::map<std::pair<std::string, std::string>, const Mean*> first_of_method;
  for (const Mean& mean : means_) {
    v1::StudyRow& row = *answer_.add_rows() = mean.sum;
    row.set_value(row.value() / mean.weight);
    first_of_method.try_emplace({row.set(), row.method()}, &mean);
  }
  for (const auto& [key, mean] : first_of_method) {
    v1::StudyRow& row = *answer_.add_rows() = mean->sum;
    row.set_measure("cases");
    row.set_value(mean->count);
  }
}

}  // namespace faultgrid
