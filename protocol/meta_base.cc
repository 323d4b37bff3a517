#include "protocol/meta_base.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "engine/learners/learner_kind.h"
#include "engine/metafeatures/meta_features.h"
#include "engine/statistics/ranks.h"
#include "formats/saved/envelope.h"
#include "formats/text/input.h"
#include "protocol/limits.h"
#include "protocol/measures.h"

namespace faultgrid {

// Compiled in from builtin.metabase.
absl::string_view BuiltInMetaBaseFile();

namespace {

constexpr SavedKind kMetaBaseFile = {
    .name = "meta-base", .version = 1, .remedy = "make it with `faultgrid grid PATH --save FILE`"};
constexpr size_t kLongestName = 64;

bool HasAllCells(const v1::MetaBaseRow& row, const v1::MetaBase& base) {
  return std::ranges::equal(row.cells(), base.learners(), {}, &v1::Cell::learner,
                            &v1::LearnerInfo::name);
}

bool HasSoundNumbers(const v1::MetaBaseRow& row) {
  const auto is_finite = [](const v1::MetaFeature& one) { return std::isfinite(one.value()); };
  const auto is_share = [](double score) { return score >= 0 && score <= 1; };
  return std::ranges::all_of(row.meta_features().values(), is_finite) &&
         std::ranges::all_of(kMeasures, [&](const Measure& measure) {
           return std::ranges::all_of(measure.ScoresOf(row), is_share);
         });
}

// Adds `item`, or replaces the one that has its name.
template <typename Item, typename Name>
void Put(google::protobuf::RepeatedPtrField<Item>& items, const Item& item, Name name) {
  const auto known = std::ranges::find(items, std::invoke(name, item), name);
  *(known == items.end() ? items.Add() : &*known) = item;
}

absl::Status CheckComparable(const v1::MetaBase& base, const v1::MetaBase& more) {
  if (more.has_folds() && (more.folds().rule() != base.folds().rule() ||
                           more.folds().count() != base.folds().count())) {
    return absl::InvalidArgumentError(
        "scores from different kinds of folds cannot be compared; use the same --folds as the "
        "meta-base that you extend");
  }
  for (const v1::LearnerInfo& learner : more.learners()) {
    const auto known = std::ranges::find(base.learners(), learner.name(), &v1::LearnerInfo::name);
    if (known == base.learners().end()) continue;
    if ((known->version() == kOutsideVersion) != (learner.version() == kOutsideVersion)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the meta-base has another learner called ", Quoted(learner.name()),
                       "; give the one from outside a name of its own"));
    }
    if (OwnVersion(known->version()) != OwnVersion(learner.version())) {
      return absl::InvalidArgumentError(
          absl::StrCat("the meta-base has scores from another version of ", Quoted(learner.name()),
                       "; run its grid again"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::MetaBase> BuiltInMetaBase() {
  return LoadMetaBaseFile(BuiltInMetaBaseFile(), kBuiltInName);
}

absl::Status CheckMetaBaseName(absl::string_view name) {
  if (name == kBuiltInName) {
    return absl::InvalidArgumentError("the built-in meta-base cannot be changed; use another name");
  }
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, is_plain)) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(name), " cannot name a meta-base; use up to ", kLongestName,
                     " letters, digits, dashes and underscores"));
  }
  return absl::OkStatus();
}

std::vector<const v1::MetaBaseRow*> CompleteRows(const v1::MetaBase& base) {
  std::vector<const v1::MetaBaseRow*> rows;
  for (const v1::MetaBaseRow& row : base.rows()) {
    if (HasAllCells(row, base) &&
        std::ranges::equal(row.meta_features().values(), MetaFeatureNames(), {},
                           &v1::MetaFeature::name)) {
      rows.push_back(&row);
    }
  }
  return rows;
}

absl::Status CheckMetaBase(const v1::MetaBase& base, absl::string_view name) {
  const auto refuse = [&](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat(name, ": ", words...));
  };
  if (base.meta_features_version().empty()) {
    return refuse("a meta-base needs meta-features; run its grid without --no-meta-features");
  }
  if (base.meta_features_version() != kMetaFeaturesVersion) {
    return refuse("its meta-features are of version ", Quoted(base.meta_features_version()),
                  ", and this faultgrid computes version ", kMetaFeaturesVersion,
                  "; run its grid again");
  }
  if (base.learners_size() < 2 || base.learners_size() > kMaxMetaBaseLearners ||
      base.rows_size() > kMaxMetaBaseTables) {
    return refuse("a meta-base has 2 to ", kMaxMetaBaseLearners, " learners, and up to ",
                  kMaxMetaBaseTables, " tables");
  }
  if (!std::ranges::all_of(base.rows(), HasSoundNumbers)) {
    return refuse("the meta-base is damaged; ", kMetaBaseFile.remedy);
  }
  if (const int complete = CompleteRows(base).size(); complete < kMinMetaBaseTables) {
    return refuse("a meta-base needs ", kMinMetaBaseTables,
                  " tables with a score of every learner, and ", "this one has ", complete,
                  "; add tables, or use --extend ", kBuiltInName);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::MetaBase> Extend(v1::MetaBase base, const v1::MetaBase& more) {
  RETURN_IF_ERROR(CheckComparable(base, more));
  for (const v1::LearnerInfo& learner : more.learners()) {
    Put(*base.mutable_learners(), learner, &v1::LearnerInfo::name);
  }
  const auto place = [&](const v1::Cell& cell) {
    return std::ranges::find(base.learners(), cell.learner(), &v1::LearnerInfo::name);
  };
  absl::flat_hash_map<std::string, v1::MetaBaseRow*> by_name;
  for (v1::MetaBaseRow& row : *base.mutable_rows()) by_name[row.table().name()] = &row;
  for (const v1::MetaBaseRow& added : more.rows()) {
    v1::MetaBaseRow*& row = by_name[added.table().name()];
    if (row == nullptr) row = &(*base.add_rows() = added);
    if (row->table().blob() != added.table().blob()) {
      return absl::InvalidArgumentError(absl::StrCat("the meta-base has another table called ",
                                                     Quoted(added.table().name()),
                                                     "; rename the new one's file"));
    }
    for (const v1::Cell& cell : added.cells()) Put(*row->mutable_cells(), cell, &v1::Cell::learner);
    std::ranges::sort(*row->mutable_cells(), {}, place);
  }
  RankCells(base);
  return base;
}

void RankCells(v1::MetaBase& base) {
  for (v1::MetaBaseRow& row : *base.mutable_rows()) {
    for (v1::Cell& cell : *row.mutable_cells()) cell.clear_ranks();
    if (!HasAllCells(row, base)) continue;
    for (const Measure& measure : kMeasures) {
      const std::vector<double> ranks = RanksFromBest(measure.ScoresOf(row));
      for (int i = 0; i < row.cells_size(); ++i) {
        measure.Set(*row.mutable_cells(i)->mutable_ranks(), ranks[i]);
      }
    }
  }
}

std::string SaveMetaBaseFile(const v1::MetaBase& base) {
  return Seal(kMetaBaseFile, base.SerializeAsString());
}

absl::StatusOr<v1::MetaBase> LoadMetaBaseFile(absl::string_view bytes,
                                              absl::string_view file_name) {
  ASSIGN_OR_RETURN(const absl::string_view payload, Unseal(kMetaBaseFile, bytes, file_name));
  absl::StatusOr<v1::MetaBase> base = ParseMessage<v1::MetaBase>(payload);
  if (!base.ok()) return DamagedFileError(kMetaBaseFile, file_name);
  RETURN_IF_ERROR(CheckMetaBase(*base, file_name));
  return base;
}

}  // namespace faultgrid
