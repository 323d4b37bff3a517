#include "formats/saved/envelope.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/digest.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

constexpr absl::string_view kMagic = "faultgrid ";
constexpr size_t kLongestHeader = 256;

}  // namespace

std::string Seal(const SavedKind& kind, absl::string_view payload) {
  return absl::StrCat(kMagic, kind.name, " ", kind.version, " ", payload.size(), " ",
                      Digest::Of(payload).Hex(), "\n", payload);
}

bool IsSealed(absl::string_view bytes) { return absl::StartsWith(bytes, kMagic); }

absl::StatusOr<absl::string_view> Unseal(const SavedKind& kind, absl::string_view bytes,
                                         absl::string_view file_name) {
  const auto refuse = [&](const auto&... problem) {
    return absl::InvalidArgumentError(absl::StrCat(file_name, ": ", problem..., "; ", kind.remedy));
  };
  if (!IsSealed(bytes)) return refuse("this is not a faultgrid ", kind.name);
  const size_t header_end = bytes.substr(0, kLongestHeader).find('\n');
  if (header_end == absl::string_view::npos) return refuse("the ", kind.name, " is cut short");
  const std::vector<absl::string_view> words = absl::StrSplit(bytes.substr(0, header_end), ' ');
  const absl::string_view payload = bytes.substr(header_end + 1);

  // Only the words up to the version are the same in all versions.
  uint32_t version = 0;
  if (words.size() < 3 || !absl::SimpleAtoi(words[2], &version)) {
    return DamagedFileError(kind, file_name);
  }
  if (words[1] != kind.name) {
    return refuse("this is a saved ", Quoted(words[1]), ", not a ", kind.name);
  }
  if (version != kind.version) {
    return refuse("the ", kind.name, " was saved by ",
                  version < kind.version ? "an older" : "a newer", " version of faultgrid (format ",
                  version, "; this one reads format ", kind.version, ")");
  }
  size_t size = 0;
  const bool has_size = words.size() == 5 && absl::SimpleAtoi(words[3], &size);
  if (has_size && payload.size() < size) {
    return refuse("the ", kind.name, " is cut short, at ", payload.size(), " of ", size, " bytes");
  }
  if (!has_size || payload.size() != size || words[4] != Digest::Of(payload).Hex()) {
    return DamagedFileError(kind, file_name);
  }
  return payload;
}

absl::Status DamagedFileError(const SavedKind& kind, absl::string_view file_name) {
  return absl::InvalidArgumentError(
      absl::StrCat(file_name, ": the ", kind.name, " is damaged; ", kind.remedy));
}

}  // namespace faultgrid
