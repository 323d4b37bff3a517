#include "client/cli/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";
// A line that wrapped could not be drawn over.
constexpr const char* kWrapOff = "\x1b[?7l";
constexpr const char* kWrapOn = "\x1b[?7h";
constexpr size_t kBarWidth = 24;

}  // namespace

void Say(const std::string& message) { std::cerr << Printable(message) + "\n"; }

std::string RoughTime(absl::Duration duration) {
  const double seconds = absl::ToDoubleSeconds(duration);
  if (seconds < 10) return absl::StrFormat("%.1f s", seconds);
  if (seconds < 120) return absl::StrFormat("%.0f s", seconds);
  if (seconds < 7200) return absl::StrFormat("%.0f min", seconds / 60);
  return absl::StrFormat("%.1f h", seconds / 3600);
}

void ProgressBar::Draw(double done_share, const std::string& caption) {
  if (isatty(STDERR_FILENO) == 0) return;
  const double share = std::clamp(done_share, 0.0, 1.0);
  std::string bar(static_cast<size_t>(share * kBarWidth), '#');
  bar.resize(kBarWidth, '.');
  std::cerr << absl::StrFormat("%s%s[%s] %3d%%  %s%s", kWipeLine, kWrapOff, bar,
                               static_cast<int>(100 * share), Printable(caption), kWrapOn);
  drawn_ = true;
}

void ProgressBar::Wipe() {
  if (drawn_) std::cerr << kWipeLine;
  drawn_ = false;
}

}  // namespace faultgrid
