#pragma once

#include "faultgrid/v1/grid.pb.h"
#include "formats/output/sheet.h"

namespace faultgrid {

// A row for each table and learner.
Sheet CellSheet(const v1::MetaBase& base);

// A row for each table, learner and repeat.
Sheet RepeatSheet(const v1::MetaBase& base);

// A row for each table: its meta-features, and each learner's scores and ranks.
Sheet MetaBaseSheet(const v1::MetaBase& base);

// As `--folds` spells it.
inline const char* FoldRuleName(const v1::Folds& folds) {
  return folds.rule() == v1::FOLD_RULE_DEALT ? "dealt" : "grouped";
}

}  // namespace faultgrid
