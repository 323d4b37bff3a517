// The commands that show what a catalog holds: list and export.

#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "catalog/csv.h"
#include "client/cli/report.h"
#include "client/cli/terminal.h"
#include "client/selection/catalog_client.h"
#include "system/files.h"

namespace faultgrid {
namespace {

Cell DateCell(bool is_set, int64_t time) { return is_set ? Cell(FormatDate(time)) : Cell(); }

Sheet CatalogSheet(const v1::ListCatalogsResponse& list) {
  Sheet sheet{.title = "catalogs",
              .columns = {{"catalog"},
                          {"bugs"},
                          {"tests"},
                          {"links"},
                          {"feedback"},
                          {"encoded"},
                          {"queries"},
                          {"hit_share"},
                          {"recall@10"},
                          {"recall@20"},
                          {"ndcg@10"},
                          {"model"},
                          {"jobs"}}};
  for (const v1::CatalogSummary& one : list.catalogs()) {
    const v1::RecordCounts& counts = one.counts();
    const v1::FeedbackMeasures& measures = one.measures();
    const auto mean = [&](double value) {
      return measures.has_ndcg_at_10() ? Cell(value) : Cell();
    };
    sheet.rows.push_back(
        {one.name(), int64_t{counts.bugs()}, int64_t{counts.tests()}, int64_t{counts.links()},
         int64_t{counts.feedback()}, int64_t{one.encoded()}, int64_t{measures.queries()},
         measures.queries() > 0 ? Cell(measures.hit_share()) : Cell(),
         mean(measures.recall_at_10()), mean(measures.recall_at_20()), mean(measures.ndcg_at_10()),
         one.model().name(), absl::StrJoin(one.jobs(), " ")});
  }
  return sheet;
}

Sheet RecordSheet(const v1::CatalogContent& content, RecordKind kind) {
  Sheet sheet{.title = std::string(kRecordKindNames[static_cast<size_t>(kind)])};
  if (kind == RecordKind::kLinks) {
    sheet.columns = {{"bug"}, {"test"}, {"timestamp"}};
    for (const v1::Link& link : content.links()) {
      sheet.rows.push_back({link.bug(), link.test(), DateCell(link.has_time(), link.time())});
    }
  } else if (kind == RecordKind::kFeedback) {
    sheet.columns = {{"id"},       {"timestamp"},  {"author"}, {"bug"},
                     {"relevant"}, {"irrelevant"}, {"shown"}};
    for (const v1::Feedback& one : content.feedback()) {
      sheet.rows.push_back({one.id(), FormatDate(one.time()), one.author(), one.bug(),
                            absl::StrJoin(one.relevant(), " "),
                            absl::StrJoin(one.irrelevant(), " "), int64_t{one.shown_size()}});
    }
  } else {
    sheet.columns = {{"key"}, {"team"}, {"component"}, {"summary"}};
    for (const v1::Item& item : kind == RecordKind::kBugs ? content.bugs() : content.tests()) {
      sheet.rows.push_back({item.key(), item.team(), item.component(), item.summary()});
    }
  }
  return sheet;
}

}  // namespace

void Define(Options options, ListTestsCommand& command) {
  std::vector<std::string> words(kRecordKindNames.begin(), kRecordKindNames.end());
  words.emplace_back("catalogs");
  const auto choose = [&command](size_t place) {
    if (place < kRecordKindNames.size()) command.kind = place;
  };
  options.Word("WHAT", words, choose,
               "bugs, tests, links, feedback, or catalogs with their measures (catalogs)");
  AddFormat(options, command.catalog.job.output);
  AddCatalogOptions(options, command.catalog);
}

absl::Status Run(const ListTestsCommand& command) {
  CatalogClient client(command.catalog);
  const SheetFormat format = command.catalog.job.output.format;
  if (command.kind) {
    ASSIGN_OR_RETURN(const v1::CatalogContent content, client.Export());
    WriteSheet(RecordSheet(content, static_cast<RecordKind>(*command.kind)), format, std::cout);
    return absl::OkStatus();
  }
  const bool is_named = client.name() != CatalogOptions().name;
  ASSIGN_OR_RETURN(const v1::ListCatalogsResponse list,
                   is_named ? client.Describe() : client.ListAll());
  if (is_named && list.catalogs().empty())
    return absl::NotFoundError("there is no catalog " + client.name());
  WriteSheet(CatalogSheet(list), format, std::cout);
  return absl::OkStatus();
}

void Define(Options options, ExportTestsCommand& command) {
  options
      .Text("FOLDER", "", command.folder,
            "Where to write bugs.csv, tests.csv, links.csv and feedback.csv")
      .Required();
  options.Flag("--replace", command.replace, "Write over files of those names");
  AddCatalogOptions(options, command.catalog);
}

absl::Status Run(const ExportTestsCommand& command) {
  const auto path_of = [&](absl::string_view kind) {
    return command.folder / absl::StrCat(kind, ".csv");
  };
  for (const absl::string_view kind : kRecordKindNames) {
    if (command.replace || !Exists(path_of(kind))) continue;
    return absl::InvalidArgumentError(path_of(kind).string() +
                                      " exists; name another folder, or add --replace");
  }
  ASSIGN_OR_RETURN(const v1::CatalogContent content, CatalogClient(command.catalog).Export());
  RETURN_IF_ERROR(MakeFolder(command.folder));
  for (size_t kind = 0; kind < kRecordKindNames.size(); ++kind) {
    RETURN_IF_ERROR(WriteFile(path_of(kRecordKindNames[kind]), [&](std::ostream& out) {
      out << WriteCatalogFile(content, static_cast<RecordKind>(kind));
    }));
  }
  Say(absl::StrCat("The catalog ", command.catalog.name, " is written to ", command.folder.string(),
                   "."));
  return absl::OkStatus();
}

void PrintPreparedCatalog(const v1::PreparedCatalog& prepared, SheetFormat format) {
  WriteSheet({.title = "catalog-preparation",
              .columns = {{"step"}, {"cpu_seconds"}},
              .rows = {{"encoding", prepared.encoding_cpu_seconds()},
                       {"auto", prepared.mix_cpu_seconds()},
                       {"bpr", prepared.bpr_cpu_seconds()}}},
             format, std::cout);
}

}  // namespace faultgrid
