#include "engine/text/terms.h"

#include <libstemmer.h>

#include <algorithm>
#include <array>
#include <new>

#include "base/random.h"
#include "engine/text/characters.h"

namespace faultgrid {
namespace {

using enum CharacterClass;

constexpr size_t kMaxCachedWords = 200'000;
// A longer one is a hash or an encoded file.
constexpr size_t kMaxWordBytes = 64;

constexpr auto kDropped = std::to_array<absl::string_view>(
    {"a",    "an",   "and",    "are",  "as",   "at",    "be",   "been",  "but",  "by",    "can",
     "for",  "from", "has",    "have", "if",   "in",    "into", "is",    "it",   "its",   "of",
     "on",   "or",   "should", "so",   "than", "that",  "the",  "their", "then", "there", "these",
     "this", "to",   "was",    "were", "when", "which", "will", "with",  "would"});

bool IsInWord(CharacterClass kind) {
  return kind == kLetter || kind == kCapital || kind == kDigit || kind == kIdeograph;
}

// Whether a word goes on from `last` to `next`. "HTTPServer" breaks before the "S".
bool Continues(CharacterClass last, CharacterClass next, absl::string_view after) {
  if (next == kLetter) return last == kLetter || last == kCapital;
  if (next == kDigit) return last == kDigit;
  return next == kCapital && last == kCapital &&
         (after.empty() || ClassOf(TakeCharacter(after)) != kLetter);
}

}  // namespace

void MergeTerms(TermBag& bag) {
  std::ranges::sort(bag, {}, &WeightedTerm::term);
  size_t kept = 0;
  for (const WeightedTerm one : bag) {
    if (kept > 0 && bag[kept - 1].term == one.term) {
      bag[kept - 1].weight += one.weight;
    } else {
      bag[kept++] = one;
    }
  }
  bag.resize(kept);
}

// FNV-1a.
Term TermOf(absl::string_view word) {
  Term hash = 0xcbf29ce484222325;
  for (const unsigned char byte : word) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

Term PairOf(Term first, Term second) { return SeedOfPart(first, second); }

TermReader::TermReader() : stemmer_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete) {
  if (stemmer_ == nullptr) throw std::bad_alloc();
}

void TermReader::Read(absl::string_view text, absl::FunctionRef<void(const Word&)> take) {
  std::string word;
  Term previous = 0;
  const auto end_word = [&] {
    if (const Term term = Stem(word); term != 0) {
      take({.spelling = word, .term = term, .previous = previous});
      previous = term;
    }
    word.clear();
  };
  for (CharacterClass last = kSpace; !text.empty();) {
    const char32_t character = TakeCharacter(text);
    const CharacterClass kind = ClassOf(character);
    if (!word.empty() && !Continues(last, kind, text)) end_word();
    if (IsInWord(kind)) AppendFolded(character, {}, word);
    if (character == '\n') previous = 0;
    last = kind;
  }
  if (!word.empty()) end_word();
}

Term TermReader::Stem(const std::string& word) {
  if (word.size() > kMaxWordBytes) return 0;
  if (cache_.size() > kMaxCachedWords) cache_.clear();
  const auto [entry, is_new] = cache_.try_emplace(word, 0);
  if (is_new && std::ranges::find(kDropped, word) == kDropped.end()) {
    const sb_symbol* stem =
        sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                        static_cast<int>(word.size()));
    if (stem == nullptr) throw std::bad_alloc();
    entry->second = TermOf(reinterpret_cast<const char*>(stem));
  }
  return entry->second;
}

}  // namespace faultgrid
