#include "protocol/spectrum_message.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

static_assert(std::endian::native == std::endian::little, "a path's words are sent as they are");

// A message is at the start of a symptom, and the innermost frames are at one of its ends.
std::string Shortened(absl::string_view symptom) {
  constexpr size_t kEndBytes = 8192;
  if (symptom.size() <= 2 * kEndBytes) return ValidUtf8(symptom);
  return ValidUtf8(
      absl::StrCat(symptom.substr(0, kEndBytes), "\n", symptom.substr(symptom.size() - kEndBytes)));
}

}  // namespace

v1::Places ToMessage(const std::vector<CodeLocation>& locations) {
  v1::Places message;
  absl::flat_hash_map<absl::string_view, uint32_t> numbers;
  const auto number_of = [&](const std::string& text) {
    const auto [entry, is_new] = numbers.try_emplace(text, numbers.size());
    if (is_new) message.add_texts(ValidUtf8(text));
    return entry->second;
  };
  for (const CodeLocation& location : locations) {
    message.add_names(ValidUtf8(location.name));
    message.add_files(number_of(location.file));
    message.add_functions(number_of(location.function));
    message.add_lines(location.line);
  }
  return message;
}

absl::StatusOr<std::vector<CodeLocation>> FromMessage(const v1::Places& message) {
  absl::Status damaged = absl::InvalidArgumentError("a list of places is damaged");
  const int count = message.names_size();
  if (message.files_size() != count || message.functions_size() != count ||
      message.lines_size() != count) {
    return damaged;
  }
  std::vector<CodeLocation> locations;
  locations.reserve(count);
  for (int i = 0; i < count; ++i) {
    if (std::cmp_greater_equal(std::max(message.files(i), message.functions(i)),
                               message.texts_size())) {
      return damaged;
    }
    locations.push_back({message.names(i), message.texts(message.files(i)),
                         message.texts(message.functions(i)), message.lines(i)});
  }
  return locations;
}

v1::TestSpectrum ToMessage(MergedRun run) {
  v1::TestSpectrum message;
  *message.mutable_locations() = ToMessage(run.locations);
  message.mutable_block_of()->Add(run.block_of.begin(), run.block_of.end());
  for (MergedRun::Path& path : run.paths) {
    const BitSet blocks = std::move(path.blocks);
    v1::TestSpectrum::Path& sent = *message.add_paths();
    sent.set_blocks(blocks.words().data(), blocks.words().size_bytes());
    sent.set_passed(path.passed);
  }
  for (const MergedRun::Failure& failure : run.failures) {
    v1::TestSpectrum::Failure& sent = *message.add_failures();
    sent.set_name(ValidUtf8(failure.name));
    sent.set_symptom(Shortened(failure.symptom));
    sent.set_path(failure.path);
  }
  message.set_passed(run.passed);
  message.mutable_passed_through()->Add(run.passed_through.begin(), run.passed_through.end());
  return message;
}

absl::StatusOr<Spectrum> FromMessage(v1::TestSpectrum message) {
  MergedRun run{
      .block_of = {message.block_of().begin(), message.block_of().end()},
      .passed = message.passed(),
      .passed_through = {message.passed_through().begin(), message.passed_through().end()}};
  ASSIGN_OR_RETURN(run.locations, FromMessage(message.locations()));
  for (v1::TestSpectrum::Path& path : *message.mutable_paths()) {
    const std::string bytes = std::move(*path.mutable_blocks());
    BitSet blocks(8 * bytes.size());
    std::ranges::copy(bytes, reinterpret_cast<char*>(blocks.words().data()));
    run.paths.push_back({std::move(blocks), path.passed()});
  }
  for (const v1::TestSpectrum::Failure& failure : message.failures()) {
    run.failures.push_back({failure.name(), failure.symptom(), failure.path()});
  }
  return Spectrum::Create(std::move(run));
}

}  // namespace faultgrid
