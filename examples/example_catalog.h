#pragma once

#include "absl/strings/string_view.h"

namespace faultgrid {

// The files of examples/catalog: made-up bugs and tests of a made-up photo app, and their links.
absl::string_view ExampleBugs();
absl::string_view ExampleTests();
absl::string_view ExampleLinks();

}  // namespace faultgrid
