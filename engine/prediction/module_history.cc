#include "engine/prediction/module_history.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "engine/prediction/module_names.h"

namespace faultgrid {
namespace {

// A table of which half has known and telling names is of the same project. Failing that, a later
// release keeps at least this many modules, which are this share of its own.
constexpr size_t kFewestKept = 5;
constexpr double kLeastKeptShare = 0.1;
// And they change less than this, as a share of how much two different modules differ. Names that
// are mere row numbers fail here.
constexpr double kMostChange = 0.8;

// The row of each name; unset for a name that several rows have.
class RowsByName {
 public:
  void Add(absl::string_view name, Row row) {
    const auto [entry, is_new] = rows_.try_emplace(name, row);
    if (!is_new) entry->second.reset();
  }

  std::optional<Row> Find(absl::string_view name) const {
    const auto entry = rows_.find(name);
    return entry == rows_.end() || name.empty() ? std::nullopt : entry->second;
  }

 private:
  absl::flat_hash_map<absl::string_view, std::optional<Row>> rows_;
};

}  // namespace

std::vector<ModuleHistory> TraceModules(const EarlierRelease& earlier,
                                        std::span<const std::string> modules,
                                        std::span<const Column> columns) {
  const absl::flat_hash_set<absl::string_view> present(modules.begin(), modules.end());
  RowsByName stayed;
  RowsByName vanished;
  for (Row row = 0; row < earlier.modules.size(); ++row) {
    const std::string& name = earlier.modules[row];
    stayed.Add(name, row);
    if (!present.contains(name)) vanished.Add(SplitName(name).simple, row);
  }
  RowsByName appeared;
  for (Row row = 0; row < modules.size(); ++row) {
    if (!stayed.Find(modules[row])) appeared.Add(SplitName(modules[row]).simple, row);
  }
  const auto changed_share = [&](Row before, Row now) {
    double changed = 0;
    for (size_t j = 0; j < columns.size(); ++j) {
      const double was = earlier.columns[j].values[before];
      const double is = columns[j].values[now];
      changed += was != is && !(IsMissing(was) && IsMissing(is));
    }
    return changed / columns.size();
  };

  std::vector<ModuleHistory> history(modules.size());
  size_t kept = 0;
  size_t named_alike = 0;
  double change = 0;
  double difference = 0;
  for (Row row = 0; row < modules.size(); ++row) {
    std::optional<Row> before = stayed.Find(modules[row]);
    named_alike += before.has_value();
    const absl::string_view simple = SplitName(modules[row]).simple;
    if (!before && appeared.Find(simple)) before = vanished.Find(simple);
    if (!before) continue;
    history[row] = {before, earlier.defects[*before], changed_share(*before, row)};
    ++kept;
    change += history[row].changed_share;
    const size_t rows = earlier.modules.size();
    difference += changed_share((*before + rows / 2) % rows, row);
  }
  const bool is_kin = (2 * named_alike >= modules.size() && AreTelling(earlier.modules)) ||
                      (kept >= kFewestKept && kept >= kLeastKeptShare * modules.size() &&
                       change < kMostChange * difference);
  const bool has_moved_on = change > 0;
  return is_kin && has_moved_on ? history : std::vector<ModuleHistory>();
}

}  // namespace faultgrid
