#include "engine/localization/auto/code_map.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "engine/localization/symptoms.h"

namespace faultgrid {
namespace {

// Whether a word starts at a letter that follows another, as in "aWord" and "URLWord".
bool StartsWord(absl::string_view text, size_t at) {
  if (!absl::ascii_isupper(text[at])) return false;
  const absl::string_view rest = text.substr(at + 1, 2);
  const bool is_plural =
      rest == "s" || (rest.size() == 2 && rest[0] == 's' && !absl::ascii_islower(rest[1]));
  return absl::ascii_islower(text[at - 1]) ||
         (!rest.empty() && absl::ascii_islower(rest[0]) && !is_plural);
}

absl::string_view LastPart(absl::string_view name, const char* separators) {
  return name.substr(name.find_last_of(separators) + 1);
}

}  // namespace

Words WordsOf(absl::string_view text) {
  Words words;
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    if (!absl::ascii_isalpha(text[start])) continue;
    while (end < text.size() && absl::ascii_isalpha(text[end]) && !StartsWord(text, end)) ++end;
    std::string word = absl::AsciiStrToLower(text.substr(start, end - start));
    if (word.size() > 3 && word.back() == 's') word.pop_back();
    if (word != "test") words.push_back(std::move(word));
  }
  MakeSet(words);
  return words;
}

CodeMap::CodeMap(const Spectrum& spectrum) {
  const std::vector<CodeLocation>& locations = spectrum.locations();
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, size_t> index;
  for (uint32_t i = 0; i < locations.size(); ++i) {
    const CodeLocation& location = locations[i];
    size_t place = functions.size();
    if (location.line != 0) {
      place = index.try_emplace({location.file, location.function}, place).first->second;
    }
    if (place == functions.size()) functions.emplace_back();
    functions[place].locations.push_back(i);
  }

  const auto block_of = [&](uint32_t one) { return spectrum.blocks()[spectrum.BlockOf(one)]; };
  std::erase_if(functions, [&](const Function& function) {
    return std::ranges::all_of(function.locations,
                               [&](uint32_t one) { return block_of(one).failed == 0; });
  });
  for (Function& function : functions) {
    std::ranges::stable_sort(function.locations, {},
                             [&](uint32_t one) { return locations[one].line; });
    const CodeLocation& first = locations[function.locations.front()];
    const absl::string_view signature = first.function;
    function.name = WordsOf(LastPart(signature.substr(0, signature.find('(')), ".:"));
    const absl::string_view file = LastPart(first.file, "/\\");
    function.module = WordsOf(file.substr(0, file.rfind('.')));
  }
}

}  // namespace faultgrid
