#pragma once

#include <cstddef>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/output/sheet.h"

namespace faultgrid {

// What all findings of a ranking are. No text may be empty.
struct SarifRule {
  // Stable, such as "defect-risk". It is also the category: an upload replaces the last of its id.
  std::string id;
  // A phrase.
  std::string title;
  // A few sentences, and what a reader should do about a finding.
  std::string description;
  std::string help;
};

struct Finding {
  // A path, best relative to the repository's root. GitHub refuses a finding without one, so for a
  // module that is no file, name the file that lists it.
  std::string file;
  // From 1. Without it the finding is about the whole file.
  std::optional<size_t> line;
  // A class, function or other module by its full name. May be empty.
  std::string logical_name;
  // From 1, the most urgent. Findings may share a rank.
  size_t rank = 1;
  // Plain text, not empty.
  std::string message;
  std::vector<std::pair<std::string, Cell>> properties;
};

// Writes a SARIF 2.1.0 log with one run. Names and messages stay text, whatever they hold.
void WriteSarif(const SarifRule& rule, std::span<const Finding> findings, std::ostream& out);

}  // namespace faultgrid
