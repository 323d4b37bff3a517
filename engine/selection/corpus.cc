#include "engine/selection/corpus.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "engine/text/terms.h"

namespace faultgrid {

Label LabelOf(const std::string& name) {
  return name.empty() ? 0 : TermOf(absl::AsciiStrToLower(name));
}

std::string TextToEncode(const Item& item) {
  return absl::StrCat(item.summary, "\n", item.details);
}

}  // namespace faultgrid
