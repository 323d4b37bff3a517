#include "sources/table_files.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "base/digest.h"
#include "formats/table/column_names.h"
#include "formats/table/delimited.h"
#include "sources/defect_tables.h"
#include "system/files.h"
#include "tests/support/tables.h"
#include "tests/support/temporary_folder.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kTable[] = "id,loc,wmc,x\n7,1,5,good\n9,2,6,bad\n";
constexpr char kManifest[] =
    "note\tfile\tName\tfamily\tlabel_column\tpositive_rule\tignore_columns\r\n"
    "a \"note\"\tb.csv\tbee\tinsects\tx\tbad\twmc, loc\r\n"
    "\tgone.csv\r\n";

std::vector<std::string> NamesAt(const std::vector<fs::path>& paths) {
  std::vector<std::string> names;
  for (const TableFile& table : Must(FindTableFiles(paths, {}))) names.push_back(table.name);
  return names;
}

TEST(Files, AtomicWriteReplacesTheFileAndSetsItsPermissions) {
  const TemporaryFolder folder;
  const fs::path file = folder.Write("secret", "old");
  Must(WriteFileAtomically(file, "new", fs::perms::owner_read));
  EXPECT_EQ(Must(ReadFile(file)), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  EXPECT_TRUE(absl::IsNotFound(WriteFileAtomically(folder.path() / "no/file", "", kPublicFile)));
}

TEST(Files, ReadsPipesAndRefusesWhatIsTooLarge) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_EQ(write(ends[1], "abc", 3), 3);
  close(ends[1]);
  EXPECT_EQ(Must(ReadFile(absl::StrCat("/dev/fd/", ends[0]))), "abc");
  close(ends[0]);

  const TemporaryFolder folder;
  fs::resize_file(folder.Write("huge", ""), (1 << 30) + 1);
  EXPECT_THAT(ErrorOf(ReadFile(folder.path() / "huge")), HasSubstr("1 GiB"));
}

TEST(TableFiles, AFolderGivesItsTablesByNameAndEachOnce) {
  const TemporaryFolder folder;
  for (const char* name : {"c.tsv", "a-1.3.ARFF", "b.csv", "notes.txt", "._b.csv", "old/b.csv"})
    folder.Write(name, kTable);
  EXPECT_THAT(NamesAt({folder.path() / "./c.tsv", folder.path()}), ElementsAre("c", "a-1.3", "b"));
  EXPECT_THAT(NamesAt({folder.path() / "old", folder.path() / "new/b.csv"}),
              ElementsAre("old/b.csv", "new/b.csv"));
  EXPECT_THAT(ErrorOf(FindTableFiles({TemporaryFolder().path()}, {})), HasSubstr("no tables"));
}

TEST(TableFiles, AManifestDescribesThemAndAMissingOneFailsAlone) {
  const TemporaryFolder folder;
  folder.Write("MANIFEST.tsv", kManifest);
  folder.Write("b.csv", kTable);
  const fs::path unlisted = folder.Write("unlisted.csv", kTable);
  EXPECT_THAT(NamesAt({folder.path(), unlisted}), ElementsAre("bee", "gone", "unlisted"));

  const std::vector<TableFile> files = Must(FindTableFiles({folder.path()}, {}));
  EXPECT_EQ(files[0].family, "insects");
  EXPECT_EQ(files[1].family, "gone");
  EXPECT_THAT(Must(ReadTableFile(files[0])).labels, ElementsAre(0, 1));
  EXPECT_THAT(PredictorNames(Must(ReadTableFile(files[0]))), ElementsAre("id"));
  EXPECT_THAT(ErrorOf(ReadTableFile(files[1])), HasSubstr("gone.csv: cannot read it"));
}

TEST(TableFiles, ASingleFileGetsItsEntryAndOptionsOverrideIt) {
  const TemporaryFolder folder;
  folder.Write("MANIFEST.tsv", kManifest);
  const TableFile file = Must(FindTableFiles(
      {folder.Write("b.csv", kTable)}, {.positive = "good", .ignore = {"id"}, .keep = {"wmc"}}))[0];
  EXPECT_EQ(file.name, "bee");
  EXPECT_THAT(Must(ReadTableFile(file)).labels, ElementsAre(1, 0));
  EXPECT_THAT(PredictorNames(Must(ReadTableFile(file))), ElementsAre("wmc"));
}

TEST(TableFiles, ABadManifestIsNamedWithItsLine) {
  const TemporaryFolder folder;
  for (const auto& [text, error] :
       {std::pair{"name,path\n", "MANIFEST.tsv:1: the manifest has no column 'file'"},
        {"name\tfile\n\na\t\n", "MANIFEST.tsv:3: the row names no file"},
        {"file\na\tb\n", "MANIFEST.tsv:2: the row has 2 cells"},
        {"file\n", "no tables"}}) {
    folder.Write("MANIFEST.tsv", text);
    EXPECT_THAT(ErrorOf(FindTableFiles({folder.path()}, {})), HasSubstr(error));
  }
}

TEST(PublicTables, MatchTheirPublishedCountsWithAndWithoutTheManifest) {
  const char* const data = std::getenv("FAULTGRID_DATA");
  if (data == nullptr) GTEST_SKIP() << "FAULTGRID_DATA is not set";
  const fs::path folder = fs::path(data) / "defects";
  const RawTable counts = Must(ReadDelimited(Must(ReadFile(folder / kManifestFileName)), ""));
  const std::vector<ManifestEntry> ours = Must(ReadManifest(DefectTablesManifest(), ""));
  const std::vector<TableFile> files = Must(FindTableFiles({folder}, {}));
  ASSERT_EQ(files.size(), ours.size());

  for (size_t i = 0; i < files.size(); ++i) {
    SCOPED_TRACE(files[i].name);
    const auto count = [&](const char* column) {
      return std::stoul(std::string(counts.columns[ColumnsNamed(counts, column).at(0)].cells[i]));
    };
    const DefectTable table = Must(ReadTableFile(files[i]));
    EXPECT_EQ(table.labels.size(), count("rows"));
    EXPECT_EQ(table.predictors.size(), count("attributes"));
    EXPECT_EQ(std::ranges::count(table.labels, 1), count("defective"));

    const std::string bytes = Must(ReadFile(folder / ours[i].file));
    EXPECT_EQ(Digest::Of(bytes).Hex(), ours[i].sha256);
    // Nothing in mozilla4 shows that its column "event" is a second outcome.
    const DefectTable unaided = TableOf(bytes, {.ignore = {"event"}});
    EXPECT_EQ(unaided.labels, table.labels);
    EXPECT_EQ(PredictorNames(unaided), PredictorNames(table));
  }
}

}  // namespace
}  // namespace faultgrid
