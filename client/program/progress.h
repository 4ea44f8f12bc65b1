#pragma once

#include <chrono>

#include "absl/strings/string_view.h"

namespace pairing::client {

// One line on standard error that is redrawn in place, and erased at the end. Silent unless that is a terminal.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Erase(); }

  // Draws at most five times a second, unless the line was erased.
  void Show(absl::string_view text);
  // Call this before printing anything else.
  void Erase();

 private:
  const bool terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace pairing::client
