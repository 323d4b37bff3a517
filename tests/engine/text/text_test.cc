#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "base/random.h"
#include "engine/text/embeddings.h"
#include "engine/text/terms.h"
#include "engine/text/word_pieces.h"
#include "tests/support/status.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> Spellings(absl::string_view text) {
  std::vector<std::string> words;
  TermReader().Read(text, [&](const TermReader::Word& word) { words.emplace_back(word.spelling); });
  return words;
}

TEST(Terms, SplitIdentifiersAndDropAccentsAndCommonWords) {
  EXPECT_THAT(Spellings("The HTTPServer2 of Câmera.parseURL \xFF"),
              ElementsAre("http", "server", "2", "camera", "parse", "url"));
}

TEST(Terms, FormsOfAWordShareATerm) {
  std::vector<Term> terms;
  TermReader().Read("uploads Uploading download",
                    [&](const TermReader::Word& word) { terms.push_back(word.term); });
  EXPECT_THAT(terms, ElementsAre(TermOf("upload"), TermOf("upload"), TermOf("download")));
}

TEST(WordPieces, TakeTheLongestPiecesAndStopAtTheLimit) {
  const WordPieces pieces = Must(WordPieces::Make(
      {.vocabulary = {"[UNK]", "[CLS]", "[SEP]", "un", "und", "##o", "##ne", "!", "cafe"},
       .max_tokens = 8}));
  EXPECT_THAT(pieces.Tokenize("Undone! CAFÉ undx"), ElementsAre(1, 4, 5, 6, 7, 8, 0, 2));
  EXPECT_THAT(pieces.Tokenize("!!!!!!!!!!"), ElementsAre(1, 7, 7, 7, 7, 7, 7, 2));
  EXPECT_FALSE(WordPieces::Make({.vocabulary = {"[CLS]"}}).ok());
}

TEST(Embeddings, DotProductsAreCosinesWithinTheRounding) {
  Random random(1);
  std::vector<std::vector<float>> vectors(20, std::vector<float>(100));
  Embeddings table;
  table.Resize(vectors.size() + 1);
  for (size_t row = 0; row < vectors.size(); ++row) {
    for (float& value : vectors[row]) value = static_cast<float>(random.Uniform() - 0.3);
    table.SetDirection(row, vectors[row]);
  }
  const auto dot = [&](size_t a, size_t b) {
    return std::inner_product(vectors[a].begin(), vectors[a].end(), vectors[b].begin(), 0.0);
  };
  const std::vector<float> cosines = table.Dots(table[0]);
  for (size_t row = 0; row < vectors.size(); ++row) {
    EXPECT_NEAR(cosines[row], dot(0, row) / std::sqrt(dot(0, 0) * dot(row, row)), 0.002);
  }
  EXPECT_EQ(cosines.back(), 0);
}

TEST(Embeddings, LikelyCopiesHoldEveryNearCopyAndFewOthers) {
  Random random(2);
  const auto noise = [&] { return static_cast<float>(random.Uniform() + random.Uniform() - 1); };
  std::vector<float> original(384);
  for (float& value : original) value = noise();
  Embeddings table;
  table.Resize(1001);
  table.SetDirection(1000, original);
  for (size_t row = 0; row < 1000; ++row) {
    // Cosines of about 0.95, and from row 500 on of about 0.3.
    std::vector<float> vector = original;
    for (float& value : vector) value += (row < 500 ? 0.33F : 3.2F) * noise();
    table.SetDirection(row, vector);
  }
  const std::vector<uint32_t> rows = table.LikelyCopies(table[1000]);
  EXPECT_EQ(std::ranges::count_if(rows, [](uint32_t row) { return row < 500; }), 500);
  EXPECT_LT(rows.size(), 510);
}

}  // namespace
}  // namespace faultgrid
