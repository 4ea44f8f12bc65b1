#include "client/program/progress.h"

#include <unistd.h>

#include <cstdio>

#include "absl/strings/str_format.h"

namespace pairing::client {
namespace {

constexpr auto kRedrawInterval = std::chrono::milliseconds(200);
constexpr char kEraseLine[] = "\r\x1b[K";

}  // namespace

Progress::Progress() : terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::Show(absl::string_view text) {
  if (!terminal_ || (visible_ && std::chrono::steady_clock::now() - drawn_ < kRedrawInterval)) return;
  absl::FPrintF(stderr, "%s%s", kEraseLine, text);
  visible_ = true;
  drawn_ = std::chrono::steady_clock::now();
}

void Progress::Erase() {
  if (visible_) absl::FPrintF(stderr, "%s", kEraseLine);
  visible_ = false;
}

}  // namespace pairing::client
