#include "engine/learners/catalog.h"

#include "tests/support/status.h"

namespace faultgrid {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> Names(absl::string_view text) {
  std::vector<std::string> names;
  for (const LearnerChoice& choice : Must(ParseLearners(text))) names.push_back(choice.Name());
  return names;
}

TEST(Catalog, SetsWhatIsNamedAndDefaultsTheRest) {
  const LearnerChoice choice = Must(ParseLearner("c45:confidence=0.1"));
  EXPECT_EQ(choice.kind->name, "c45");
  EXPECT_EQ(choice.settings, (Settings{{"confidence", 0.1}, {"leaf", 2}}));
}

TEST(Catalog, GivesEachChoiceOneSpellingThatReadsBack) {
  EXPECT_THAT(Names(" RF : Depth = 8 : trees=5e2 "), ElementsAre("rf:trees=500:depth=8"));
  EXPECT_THAT(Names("rf:trees=100"), ElementsAre("rf"));
  EXPECT_THAT(Names("xgb:rate=0.123456789012"), ElementsAre("xgb:rate=0.123456789012"));
}

TEST(Catalog, ReadsLists) {
  EXPECT_THAT(Names("all"), ElementsAre("nb", "rf", "c45", "knn", "svm", "mlp", "ab", "xgb"));
  EXPECT_THAT(Names("rf:trees=500,depth=8,nb,"), ElementsAre("rf:trees=500:depth=8", "nb"));
  EXPECT_THAT(Names("ab,rf,ab:rounds=10,ab:rounds=9"), ElementsAre("ab", "rf", "ab:rounds=9"));
}

TEST(Catalog, AnswersAnUnknownNameWithTheKnownOnes) {
  EXPECT_THAT(ErrorOf(ParseLearners("rf,forest")),
              AllOf(HasSubstr("'forest'"), HasSubstr("nb, rf, c45")));
  EXPECT_THAT(ErrorOf(ParseLearners(" , ")), HasSubstr("nb, rf, c45"));
  EXPECT_THAT(ErrorOf(ParseLearner("")), HasSubstr("nb, rf, c45"));
  EXPECT_THAT(ErrorOf(ParseLearner("rf:tres=5")),
              AllOf(HasSubstr("tres"), HasSubstr("trees, features")));
  EXPECT_THAT(ErrorOf(ParseLearner("rf:=")), HasSubstr("trees, features"));
}

TEST(Catalog, AnswersABadValueWithTheRange) {
  for (const std::string value : {"", "=", "=0", "=100001", "=2.5", "=many", "=nan", "=1=2"}) {
    const absl::StatusOr<LearnerChoice> choice = ParseLearner("rf:trees" + value);
    EXPECT_EQ(choice.status().code(), absl::StatusCode::kInvalidArgument) << value;
    EXPECT_THAT(ErrorOf(choice), HasSubstr("a whole number from 1 to 100000")) << value;
  }
}

}  // namespace
}  // namespace faultgrid
