#include "client/recommend/print.h"

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "client/cli/message_json.h"
#include "client/cli/report.h"
#include "client/cli/terminal.h"

namespace faultgrid {
namespace {

constexpr char kUnlikeAll[] =
    "This table is unlike all the known ones, so what they say of it is a weak guide.";

// One method's advice under both measures.
struct Opinion {
  const v1::Recommendation& by_auc;
  const v1::Recommendation& by_balance;
};

std::vector<Opinion> Opinions(const v1::RecommendAnswer& answer) {
  std::vector<Opinion> opinions;
  for (const v1::Recommendation& by_auc : answer.recommendations()) {
    for (const v1::Recommendation& other : answer.recommendations()) {
      if (by_auc.measure() == "auc" && other.measure() == "balance" &&
          other.method() == by_auc.method()) {
        opinions.push_back({by_auc, other});
      }
    }
  }
  return opinions;
}

// Such as "rf > xgb = mlp > nb".
std::string Order(const v1::Recommendation& recommendation) {
  std::string order;
  uint32_t rank = 0;
  for (const v1::Place& place : recommendation.places()) {
    absl::StrAppend(&order, rank == 0 ? "" : rank == place.rank() ? " = " : " > ", place.learner());
    rank = place.rank();
  }
  return order;
}

std::string Verdict(const v1::Recommendation& recommendation, const char* purpose,
                    const char* measure) {
  const v1::Place& best = recommendation.places(0);
  std::vector<std::string> tied;
  for (const v1::Place& place : recommendation.places()) {
    if (place.rank() == 1 && &place != &best) tied.push_back(place.learner());
  }
  return absl::StrFormat("Use %s to %s (%s about %.2f)%s.", best.learner(), purpose, measure,
                         best.score(),
                         tied.empty() ? "" : ", in a tie with " + absl::StrJoin(tied, ", "));
}

void AddRace(const v1::RecommendAnswer& answer, const Opinion& opinion, Report& report) {
  report.Part(Verdict(opinion.by_auc, "rank modules by risk", "AUC"));
  report.Line(Verdict(opinion.by_balance, "flag modules as defective", "Balance"));
  const v1::Race& race = answer.race();
  report.Part(absl::StrCat("The scores to expect, from a race in ", race.folds(), " folds of ",
                           race.rows() < answer.table().rows() ? "a sample of " : "its ",
                           race.rows(), " rows:"));
  Sheet sheet{.columns = {{"learner"}, {"AUC"}, {"±"}, {"rank"}, {"Balance"}, {"±"}, {"rank"}}};
  for (const v1::Place& by_auc : opinion.by_auc.places()) {
    const auto& places = opinion.by_balance.places();
    const auto by_balance = std::ranges::find(places, by_auc.learner(), &v1::Place::learner);
    if (by_balance == places.end()) continue;
    sheet.rows.push_back({by_auc.learner(), by_auc.score(), by_auc.error(), int64_t{by_auc.rank()},
                          by_balance->score(), by_balance->error(), int64_t{by_balance->rank()}});
  }
  report.Table(sheet);
}

void WriteReport(const v1::RecommendAnswer& answer, Report report) {
  Sheet guesses{.columns = {{"method"}, {"by AUC"}, {"by Balance"}}};
  for (const Opinion& opinion : Opinions(answer)) {
    if (opinion.by_auc.method() == "auto") {
      AddRace(answer, opinion, report);
    } else {
      guesses.rows.push_back(
          {opinion.by_auc.method(), Order(opinion.by_auc), Order(opinion.by_balance)});
    }
  }
  if (!guesses.rows.empty()) {
    report.Part(absl::StrCat("What the meta-learners guess from ",
                             Counted(answer.known_tables(), "known table"), " alone:"));
    report.Table(guesses);
  }
  if (answer.similar_tables().empty()) return;
  Sheet similar{.columns = {{"table"}, {"distance"}, {"best by AUC"}, {"best by Balance"}}};
  for (const v1::SimilarTable& table : answer.similar_tables()) {
    similar.rows.push_back(
        {table.name(), table.distance(), table.best_by_auc(), table.best_by_balance()});
  }
  report.Part("The most similar known tables:");
  report.Table(similar);
  if (answer.unlike_all()) report.Line(kUnlikeAll);
}

Sheet PlaceSheet(const v1::RecommendAnswer& answer) {
  Sheet sheet{.title = "faultgrid-recommend",
              .columns = {{"measure"}, {"method"}, {"rank"}, {"learner"}, {"score"}, {"error"}}};
  for (const v1::Recommendation& advice : answer.recommendations()) {
    for (const v1::Place& place : advice.places()) {
      sheet.rows.push_back({advice.measure(), advice.method(), int64_t{place.rank()},
                            place.learner(), place.has_score() ? Cell(place.score()) : Cell(),
                            place.has_error() ? Cell(place.error()) : Cell()});
    }
  }
  return sheet;
}

}  // namespace

absl::Status PrintRecommend(const v1::RecommendAnswer& answer, SheetFormat format) {
  for (const std::string& note : answer.notes()) Say(note);
  if (IsForPeople(format)) {
    WriteReport(answer, Report(format, std::cout));
    return absl::OkStatus();
  }
  if (answer.unlike_all()) Say(kUnlikeAll);
  if (format == SheetFormat::kJson) {
    ASSIGN_OR_RETURN(const std::string json, JsonOf(answer));
    std::cout << json;
  } else {
    WriteSheet(PlaceSheet(answer), format, std::cout);
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
