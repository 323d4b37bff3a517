#include "catalog/shelf.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "formats/text/input.h"

namespace faultgrid {

Item Overlaid(Item item, const v1::Item& message) {
  if (item.key.empty()) item.key = message.key();
  if (message.has_team()) item.team = message.team();
  if (message.has_component()) item.component = message.component();
  if (message.has_summary()) item.summary = message.summary();
  if (message.has_details()) item.details = message.details();
  if (message.has_created()) item.created = message.created();
  return item;
}

v1::Item ToMessage(const Item& item) {
  v1::Item message;
  message.set_key(item.key);
  message.set_team(item.team);
  message.set_component(item.component);
  message.set_summary(item.summary);
  message.set_details(item.details);
  if (item.created) message.set_created(*item.created);
  return message;
}

std::optional<uint32_t> Shelf::Find(absl::string_view key) const {
  const auto row = rows_.find(absl::AsciiStrToLower(key));
  return row == rows_.end() ? std::nullopt : std::optional(row->second);
}

absl::StatusOr<uint32_t> Shelf::Require(absl::string_view key) const {
  if (const auto row = Find(key)) return *row;
  if (absl::StrContains(key, ' ') && noun_ == absl::string_view("bug")) {
    return absl::NotFoundError(
        absl::StrCat(Quoted(key), " is no bug's key; give a new report with --text"));
  }
  return absl::NotFoundError(absl::StrCat("the catalog has no ", noun_, " ", Quoted(key),
                                          "; `faultgrid tests list ", noun_, "s` shows its keys"));
}

std::optional<uint32_t> Shelf::FindText(TextId text, std::optional<uint32_t> except) const {
  auto found = std::ranges::find(texts_, text);
  if (except && found == texts_.begin() + *except) found = std::find(found + 1, texts_.end(), text);
  return found == texts_.end() ? std::nullopt : std::optional<uint32_t>(found - texts_.begin());
}

void Shelf::Put(Item item) {
  const auto [entry, is_new] = rows_.try_emplace(absl::AsciiStrToLower(item.key), size());
  const uint32_t row = entry->second;
  if (is_new) {
    items_.emplace_back();
    texts_.emplace_back();
    vectors_.Resize(size());
  }
  const TextId text = IdOfText(TextToEncode(item));
  if (std::exchange(texts_[row], text) != text) vectors_.Set(row, Embedding());
  items_[row] = std::move(item);
}

void Shelf::Remove(absl::string_view key) {
  const auto removed = rows_.extract(absl::AsciiStrToLower(key));
  if (removed.empty()) return;
  if (const uint32_t row = removed.mapped(), last = size() - 1; row != last) {
    rows_[absl::AsciiStrToLower(items_[last].key)] = row;
    items_[row] = std::move(items_[last]);
    texts_[row] = texts_[last];
    vectors_.Set(row, vectors_[last]);
  }
  items_.pop_back();
  texts_.pop_back();
  vectors_.Resize(size());
}

absl::Status Shelf::Attach(const absl::flat_hash_map<TextId, Embedding>& by_text) {
  for (uint32_t row = 0; row < size(); ++row) {
    if (vectors_.Has(row)) continue;
    const auto found = by_text.find(texts_[row]);
    if (found == by_text.end()) continue;
    if (vectors_.dimension() != 0 && vectors_.dimension() != found->second.values.size()) {
      return absl::DataLossError("the vectors are of different text models");
    }
    vectors_.Set(row, found->second);
  }
  return absl::OkStatus();
}

void Shelf::DropVectors() {
  vectors_ = {};
  vectors_.Resize(size());
}

}  // namespace faultgrid
