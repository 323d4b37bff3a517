#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/terminal.h"
#include "client/grid/sheets.h"
#include "client/recommend/commands.h"
#include "client/recommend/meta_bases.h"
#include "formats/table/outside_scores.h"
#include "formats/text/input.h"
#include "protocol/limits.h"
#include "protocol/meta_base.h"
#include "system/files.h"

namespace faultgrid {
namespace {

absl::Status List(Client& client, SheetFormat format) {
  ASSIGN_OR_RETURN(const v1::ListMetaBasesResponse list, client.ListMetaBases());
  Sheet sheet{.title = "meta-bases",
              .columns = {{"name"}, {"tables"}, {"complete_tables"}, {"learners"}}};
  for (const v1::MetaBaseSummary& base : list.meta_bases()) {
    sheet.rows.push_back({base.name(), int64_t{base.tables()}, int64_t{base.complete_tables()},
                          absl::StrJoin(base.learners(), " ")});
  }
  WriteSheet(sheet, format, std::cout);
  return absl::OkStatus();
}

// The scores in `file`, as a meta-base that can extend `base`.
absl::StatusOr<v1::MetaBase> ReadScores(const std::string& file, const v1::MetaBase& base) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  ASSIGN_OR_RETURN(const std::vector<OutsideScore> scores, ReadOutsideScores(bytes, file));
  absl::flat_hash_map<std::string, const v1::TableInfo*> tables;
  for (const v1::MetaBaseRow& row : base.rows()) tables[row.table().name()] = &row.table();

  v1::MetaBase more;
  for (const OutsideScore& score : scores) {
    if (!tables.contains(score.table)) {
      return InputError(file, score.line, "the meta-base has no table " + Quoted(score.table),
                        "use the names that `faultgrid metabase show` lists");
    }
    if (std::ranges::count(more.learners(), score.learner, &v1::LearnerInfo::name) == 0) {
      if (more.learners_size() == kMaxMetaBaseLearners) {
        return InputError(file, score.line, "there are too many learners",
                          absl::StrCat("keep up to ", kMaxMetaBaseLearners));
      }
      v1::LearnerInfo& learner = *more.add_learners();
      learner.set_name(score.learner);
      learner.set_version(kOutsideVersion);
    }
    v1::MetaBaseRow& row = *more.add_rows();
    *row.mutable_table() = *tables[score.table];
    v1::Cell& cell = *row.add_cells();
    cell.set_learner(score.learner);
    cell.mutable_scores()->set_auc(score.auc);
    cell.mutable_scores()->set_balance(score.balance);
  }
  return more;
}

}  // namespace

void Define(Options options, MetaBaseCommand& command) {
  using Action = MetaBaseCommand::Action;
  AddFormat(options, command.output);
  AddEndpoint(options, command.endpoint);
  const auto add_action = [&](const char* name, Action action, const char* help) {
    Options mode = options.AddMode(name, help, [&command, action] { command.action = action; });
    mode.Footer("It also takes --format, --store and --access, like `faultgrid metabase`.");
    if (action == Action::kList) return mode;
    mode.Text("NAME", "", command.name, "A meta-base's name, or its file").Required();
    return mode;
  };
  add_action("list", Action::kList, "List the meta-bases of the store");
  add_action("show", Action::kShow, "Print its scores, or as ARFF all of it");
  add_action("copy", Action::kCopy, "Save it under another name, or as a file")
      .Text("TARGET", "", command.output.save, "A name, or a file")
      .Required();
  Options add = add_action("add", Action::kAdd, "Add the scores of a learner from outside");
  add.Text("SCORES", "", command.scores_file,
           "A table with the columns table, learner, auc, balance")
      .Required();
  add.Text("--save", "NAME|FILE", command.output.save, "Where to put the result (NAME itself)");
  add_action("delete", Action::kDelete, "Forget it");
  options.Footer(
      "`faultgrid grid PATH --save NAME` makes a meta-base.\n\nExamples:\n"
      "  faultgrid metabase add builtin lightgbm.csv --save ours\n"
      "  faultgrid metabase copy ours ./ours.metabase");
}

absl::Status Run(const MetaBaseCommand& command) {
  using enum MetaBaseCommand::Action;
  Client client({.endpoint = command.endpoint});
  const SheetFormat format = command.output.format;
  if (command.action == kList) return List(client, format);
  if (command.action == kDelete) {
    RETURN_IF_ERROR(client.GetMetaBase(command.name).status());
    RETURN_IF_ERROR(client.DeleteMetaBase(command.name));
    Say(absl::StrCat("The meta-base ", command.name, " is deleted."));
    return absl::OkStatus();
  }

  ASSIGN_OR_RETURN(v1::MetaBase base, LoadMetaBase(client, command.name));
  if (command.action == kShow) {
    WriteSheet(format == SheetFormat::kArff ? MetaBaseSheet(base) : CellSheet(base), format,
               std::cout);
    return absl::OkStatus();
  }
  if (command.action == kAdd) {
    if (!command.output.save && command.name == kBuiltInName) {
      return absl::InvalidArgumentError(
          "the built-in meta-base cannot be changed; add --save NAME");
    }
    ASSIGN_OR_RETURN(const v1::MetaBase more, ReadScores(command.scores_file, base));
    ASSIGN_OR_RETURN(base, Extend(std::move(base), more));
  }
  return SaveMetaBase(client, command.output.save.value_or(command.name), std::move(base), {});
}

}  // namespace faultgrid
