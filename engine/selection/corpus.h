#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/text/embeddings.h"

// What the recommenders of tests work on.

namespace faultgrid {

// A bug report or a test.
struct Item {
  std::string key;
  std::string team;
  std::string component;
  std::string summary;
  // A bug's description, or a test's steps.
  std::string details;
  std::optional<int64_t> created;

  bool operator==(const Item&) const = default;
};

// The rows of a bug and of a test that is relevant to it, and when that became known.
struct TestLink {
  uint32_t bug = 0;
  uint32_t test = 0;
  int64_t time = 0;
};

// The tables have a row for each item. Without a text model, no row has a vector.
struct Corpus {
  std::vector<Item> bugs;
  std::vector<Item> tests;
  Embeddings bug_vectors;
  Embeddings test_vectors;
};

// A report to find tests for.
struct BugQuery {
  const Item& report;
  Embedding vector;
  // Its row, if it is a stored bug.
  std::optional<uint32_t> bug;

  static BugQuery OfBug(const Corpus& corpus, uint32_t bug) {
    return {.report = corpus.bugs[bug], .vector = corpus.bug_vectors[bug], .bug = bug};
  }
};

// A team or a component, the same in any letter case. 0 if it is empty.
using Label = uint64_t;
Label LabelOf(const std::string& name);

// What the text model reads of an item.
std::string TextToEncode(const Item& item);

}  // namespace faultgrid
