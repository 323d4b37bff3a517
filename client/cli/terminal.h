#pragma once

#include <string>

#include "absl/time/time.h"

namespace faultgrid {

// Writes a line to standard error. Text from files or servers cannot steer the terminal.
void Say(const std::string& message);

// Such as "0.4 s", "12 s", "3 min" or "2.5 h".
std::string RoughTime(absl::Duration duration);

// A line on standard error that is drawn again and again, and wiped at the end. It draws only on a
// terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Wipe(); }

  void Draw(double done_share, const std::string& caption);
  void Wipe();

 private:
  bool drawn_ = false;
};

}  // namespace faultgrid
