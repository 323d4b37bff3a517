#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "faultgrid/v1/grid.pb.h"

// What both ends do with meta-bases.

namespace faultgrid {

inline constexpr char kBuiltInName[] = "builtin";
// The version of a learner whose scores come from another program.
inline constexpr char kOutsideVersion[] = "outside";

// The one that ships inside the program; docs/recommend.md says how to rebuild it.
absl::StatusOr<v1::MetaBase> BuiltInMetaBase();

// InvalidArgument unless a meta-base may be stored under this name.
absl::Status CheckMetaBaseName(absl::string_view name);

// The tables with all meta-features and a score of every learner. Only these are learned from.
std::vector<const v1::MetaBaseRow*> CompleteRows(const v1::MetaBase& base);

// InvalidArgument unless this build can recommend from `base`. `name` stands for it in messages.
absl::Status CheckMetaBase(const v1::MetaBase& base, absl::string_view name);

// `base` with the learners, tables and scores of `more`. InvalidArgument if their scores cannot be
// compared, or if two different tables have one name.
absl::StatusOr<v1::MetaBase> Extend(v1::MetaBase base, const v1::MetaBase& more);

// Fills in the ranks of each table that has a score of every learner, and clears the others'.
void RankCells(v1::MetaBase& base);

// The content of a meta-base file, and back. An error names the file.
std::string SaveMetaBaseFile(const v1::MetaBase& base);
absl::StatusOr<v1::MetaBase> LoadMetaBaseFile(absl::string_view bytes, absl::string_view file_name);

}  // namespace faultgrid
