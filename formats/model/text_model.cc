#include "formats/model/text_model.h"

#include <exception>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

using Json = nlohmann::json;

Json ParseOrEmpty(const std::string& text) { return Json::parse(text.empty() ? "{}" : text); }

void ReadEndTokens(const Json& processor, WordPieceSettings& pieces) {
  if (processor.contains("single")) {
    pieces.first_token = processor["single"].at(0).at("SpecialToken").at("id");
    pieces.last_token = processor["single"].back().at("SpecialToken").at("id");
  } else {
    pieces.first_token = processor.at("cls").at(0);
    pieces.last_token = processor.at("sep").at(0);
  }
}

WordPieceSettings ReadTokenizer(const Json& tokenizer) {
  WordPieceSettings pieces;
  const Json& vocabulary = tokenizer.at("model").at("vocab");
  pieces.vocabulary.resize(vocabulary.size());
  for (const auto& [token, id] : vocabulary.items()) pieces.vocabulary.at(id.get<size_t>()) = token;
  pieces.unknown_token = tokenizer["model"].at("unk_token");
  ReadEndTokens(tokenizer.at("post_processor"), pieces);
  for (const Json& added : tokenizer.at("added_tokens")) {
    const std::string token = added.at("content");
    if (!vocabulary.contains(token)) pieces.vocabulary.push_back(token);
    pieces.special_tokens.push_back(token);
  }
  const Json& normalizer = tokenizer.at("normalizer");
  pieces.folding.lower_case = normalizer.at("lowercase");
  const Json& strip = normalizer.at("strip_accents");
  pieces.folding.strip_accents = strip.is_null() ? pieces.folding.lower_case : strip.get<bool>();
  return pieces;
}

}  // namespace

absl::StatusOr<TextModelSettings> ReadTextModel(const TextModelConfig& config,
                                                const std::string& name) {
  const auto refusal = [&](absl::string_view problem) {
    return absl::InvalidArgumentError(
        absl::StrCat("the model ", Printable(name), " ", Printable(problem),
                     "; choose a Sentence-BERT model with a WordPiece tokenizer"));
  };
  try {
    const Json tokenizer = Json::parse(config.tokenizer);
    if (!tokenizer.at("model").contains("continuing_subword_prefix") ||
        tokenizer.at("normalizer").at("type") != "BertNormalizer") {
      return refusal("has another kind of tokenizer than BERT's");
    }
    TextModelSettings settings{.pieces = ReadTokenizer(tokenizer)};
    settings.pieces.max_tokens =
        ParseOrEmpty(config.sentence_bert).value("max_seq_length", settings.pieces.max_tokens);
    const Json pooling = ParseOrEmpty(config.pooling);
    const std::string mode = pooling.value("pooling_mode", "mean");
    settings.pool_first_token = pooling.value("pooling_mode_cls_token", mode == "cls");
    if (!settings.pool_first_token && !pooling.value("pooling_mode_mean_tokens", mode == "mean")) {
      return refusal("pools its tokens neither by their mean nor by the first");
    }
    return settings;
  } catch (const std::exception& error) {
    return refusal(absl::StrCat("has a JSON file that cannot be read (", error.what(), ")"));
  }
}

}  // namespace faultgrid
