#include "client/predict/print.h"

#include <iostream>
#include <string>
#include <utility>

#include "client/cli/message_json.h"
#include "client/cli/report.h"
#include "client/cli/terminal.h"
#include "client/predict/model_file.h"
#include "client/predict/quality.h"
#include "client/predict/ranking.h"

namespace faultgrid {
namespace {

constexpr size_t kUsualTop = 20;

absl::Status WriteJson(const v1::PredictAnswer& answer, const Ranking& ranking) {
  ASSIGN_OR_RETURN(const std::string model, JsonOf(answer.model()));
  ASSIGN_OR_RETURN(const std::string reached, JsonOf(answer.reached()));
  std::cout << "{\n\"model\": " << model
            << ",\n\"reached\": " << (answer.has_reached() ? reached : "null")
            << ",\n\"modules\": ";
  WriteSheet(ranking.SheetForPrograms(), SheetFormat::kJson, std::cout);
  std::cout << "}\n";
  return absl::OkStatus();
}

absl::Status Print(const v1::PredictAnswer& answer, const Ranking& ranking,
                   const AnswerOutput& output) {
  if (output.sarif) {
    ranking.WriteSarif(std::cout);
  } else if (output.format == SheetFormat::kJson) {
    return WriteJson(answer, ranking);
  } else if (IsForPeople(output.format)) {
    Report report(output.format, std::cout);
    report.Part(ranking.Heading());
    report.Table(ranking.SheetForPeople());
    ReportQuality(answer, report);
    return absl::OkStatus();
  } else {
    WriteSheet(ranking.SheetForPrograms(), output.format, std::cout);
  }
  std::cout.flush();
  Report messages(SheetFormat::kTable, std::cerr);
  ReportQuality(answer, messages);
  return absl::OkStatus();
}

}  // namespace

absl::Status PrintPredict(Client& client, const v1::PredictAnswer& answer,
                          const AnswerOutput& output) {
  if (answer.ranking().empty()) return absl::OkStatus();
  const v1::ModuleTable& table = Ranking::TableOf(answer);
  ASSIGN_OR_RETURN(auto ranked, client.GetMessage<v1::RankedModules>(answer.ranking()));
  ASSIGN_OR_RETURN(auto names, client.GetMessage<v1::ModuleNames>(table.names()));
  const size_t top =
      output.top.value_or(output.sarif || IsForPeople(output.format) ? kUsualTop : 0);
  // First, since a reader such as `head` may end the program before all is printed.
  if (output.save) {
    RETURN_IF_ERROR(WriteModelFile(client, answer.model(), *output.save));
    Say("Saved the model to " + *output.save + ".");
  }
  return Print(answer, {answer, std::move(ranked), std::move(names), top}, output);
}

}  // namespace faultgrid
