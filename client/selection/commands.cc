#include "client/selection/commands.h"

namespace faultgrid {

void DefineSelectionCommands(Options program) {
  Options tests = program.AddGroup("tests", "Suggest the tests to run for a bug report");
  tests.AddCommand<ImportTestsCommand>("import", "Load bugs, tests and their links into a catalog");
  tests.AddCommand<SuggestTestsCommand>("suggest", "Rank tests for known bugs or for a new report");
  tests.AddCommand<FeedbackCommand>("feedback", "Record which tests are relevant to a bug");
  tests.AddCommand<UndoTestsCommand>("undo", "Take feedback or another change back");
  tests.AddCommand<AddTestsCommand>("add", "Add or change a bug, a test or a link");
  tests.AddCommand<RemoveTestsCommand>("remove", "Remove bugs, tests, a link or a catalog");
  tests.AddCommand<ListTestsCommand>("list", "List the catalogs, or the records of one");
  tests.AddCommand<ExportTestsCommand>("export", "Write a catalog as files that import again");

  Options model = program.AddGroup("model", "Get or try a text model");
  model.AddCommand<FetchModelCommand>("fetch", "Download a text model, and print its folder");
  model.AddCommand<EncodeTextsCommand>("encode", "Print the tokens and the embeddings of texts");
}

}  // namespace faultgrid
