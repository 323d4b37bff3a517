#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "faultgrid/v1/selection.pb.h"
#include "formats/text/dates.h"

// The commands for selecting tests.

namespace faultgrid {

// Which catalog to use, and in whose name.
struct CatalogOptions {
  std::string name = "default";
  std::string author;
  JobOptions job;
};

// A report that is not in the catalog.
struct ReportOptions {
  // Its first line is the summary. "-" stands for standard input.
  std::optional<std::string> text;
  std::string team;
  std::string component;
};

struct ImportTestsCommand {
  std::vector<std::filesystem::path> paths;
  std::optional<DayOrder> day_order;
  std::optional<std::string> model;
  bool ignore_mentions = false;
  CatalogOptions catalog;
};

enum class RecordWord { kBug, kTest, kLink, kCatalog };

struct AddTestsCommand {
  RecordWord what = RecordWord::kBug;
  std::vector<std::string> keys;
  std::optional<std::string> summary;
  std::optional<std::string> details;
  std::optional<std::string> team;
  std::optional<std::string> component;
  std::optional<std::string> model;
  bool ignore_mentions = false;
  CatalogOptions catalog;
};

struct RemoveTestsCommand {
  RecordWord what = RecordWord::kBug;
  std::vector<std::string> keys;
  CatalogOptions catalog;
};

struct SuggestTestsCommand {
  std::vector<std::string> keys;
  ReportOptions report;
  std::string method = "auto";
  std::string list = "known-first";
  std::vector<std::string> teams;
  std::vector<std::string> components;
  bool merge = false;
  uint64_t seed = 0;
  CatalogOptions catalog;
};

struct FeedbackCommand {
  // The bug, unless there is a report, and then relevant tests.
  std::vector<std::string> keys;
  ReportOptions report;
  std::string new_key;
  std::vector<std::string> relevant;
  std::vector<std::string> irrelevant;
  std::vector<std::string> shown;
  CatalogOptions catalog;
};

struct UndoTestsCommand {
  std::string event;
  CatalogOptions catalog;
};

struct ListTestsCommand {
  // A place in kRecordKindNames. Unset for the catalogs.
  std::optional<size_t> kind;
  CatalogOptions catalog;
};

struct ExportTestsCommand {
  std::filesystem::path folder;
  bool replace = false;
  CatalogOptions catalog;
};

struct SelectionStudyCommand {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> protocols;
  std::optional<DayOrder> day_order;
  std::optional<std::string> model;
  uint64_t seed = 0;
  JobOptions job;
};

struct FetchModelCommand {
  std::string model = "default";
};

struct EncodeTextsCommand {
  std::vector<std::string> texts;
  std::string model = "default";
  AnswerOutput output;
};

void Define(Options options, ImportTestsCommand& command);
void Define(Options options, AddTestsCommand& command);
void Define(Options options, RemoveTestsCommand& command);
void Define(Options options, SuggestTestsCommand& command);
void Define(Options options, FeedbackCommand& command);
void Define(Options options, UndoTestsCommand& command);
void Define(Options options, ListTestsCommand& command);
void Define(Options options, ExportTestsCommand& command);
void Define(Options options, SelectionStudyCommand& command);
void Define(Options options, FetchModelCommand& command);
void Define(Options options, EncodeTextsCommand& command);

absl::Status Run(const ImportTestsCommand& command);
absl::Status Run(const AddTestsCommand& command);
absl::Status Run(const RemoveTestsCommand& command);
absl::Status Run(const SuggestTestsCommand& command);
absl::Status Run(const FeedbackCommand& command);
absl::Status Run(const UndoTestsCommand& command);
absl::Status Run(const ListTestsCommand& command);
absl::Status Run(const ExportTestsCommand& command);
absl::Status Run(const SelectionStudyCommand& command);
absl::Status Run(const FetchModelCommand& command);
absl::Status Run(const EncodeTextsCommand& command);

// Adds the groups `tests` and `model`.
void DefineSelectionCommands(Options program);

// The demo's part on selecting tests. It uses no network, and a catalog of its own.
absl::Status ShowTestSelection(const JobOptions& job,
                               const std::optional<std::filesystem::path>& save_folder);

// The answer of a job that has encoded or trained for a catalog.
void PrintPreparedCatalog(const v1::PreparedCatalog& prepared, SheetFormat format);

}  // namespace faultgrid
