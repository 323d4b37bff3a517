#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/localization/spectrum.h"

namespace faultgrid {

// A set of words, rising.
using Words = std::vector<std::string>;

// "testParseURLs2" and "parse_url" both give "parse" and "url".
Words WordsOf(absl::string_view text);

// The functions of a program, as far as its locations' names show them. The lines of a file that
// are in no known function count as one, and a location without a line is one by itself.
struct CodeMap {
  struct Function {
    // By line.
    std::vector<uint32_t> locations;
    Words name;
    // Of its file's name.
    Words module;
  };

  explicit CodeMap(const Spectrum& spectrum);

  // Only those that a failure runs.
  std::vector<Function> functions;
};

}  // namespace faultgrid
