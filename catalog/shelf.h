#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "catalog/text_vectors.h"
#include "engine/selection/corpus.h"

namespace faultgrid {

// `item` with the fields that `message` sets.
Item Overlaid(Item item, const v1::Item& message);
v1::Item ToMessage(const Item& item);

// Keeps the bugs or the tests of a corpus, with their vectors, and finds them by key or by text.
class Shelf {
 public:
  // The two must outlive the shelf, and change only through it. `noun` is "bug" or "test".
  Shelf(const char* noun, std::vector<Item>& items, Embeddings& vectors)
      : noun_(noun), items_(items), vectors_(vectors) {}

  const char* noun() const { return noun_; }
  uint32_t size() const { return items_.size(); }
  const Item& operator[](uint32_t row) const { return items_[row]; }
  TextId text(uint32_t row) const { return texts_[row]; }
  Embedding vector(uint32_t row) const { return vectors_[row]; }

  // In any letter case.
  std::optional<uint32_t> Find(absl::string_view key) const;
  // NotFound, with the remedy.
  absl::StatusOr<uint32_t> Require(absl::string_view key) const;
  std::optional<uint32_t> FindText(TextId text, std::optional<uint32_t> except = {}) const;

  // Adds or replaces. An item whose text has changed loses its vector.
  void Put(Item item);
  // The last item takes its row.
  void Remove(absl::string_view key);

  // Gives vectors to the items that have none. DataLoss if they are of another dimension.
  absl::Status Attach(const absl::flat_hash_map<TextId, Embedding>& by_text);
  void DropVectors();

 private:
  const char* const noun_;
  std::vector<Item>& items_;
  Embeddings& vectors_;
  std::vector<TextId> texts_;
  // By the key's lower case.
  absl::flat_hash_map<std::string, uint32_t> rows_;
};

}  // namespace faultgrid
