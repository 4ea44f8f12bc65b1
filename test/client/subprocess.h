#pragma once

#include <string>
#include <vector>

namespace pairing::test {

struct Finished {
  int status = 0;  // 128 + n after signal n.
  std::string out;
  std::string err;
};

enum class Stderr { kFile, kTerminal };

// Runs a program, found on PATH if need be, to its end. A terminal holds only a few KiB of what is written to it.
Finished RunToEnd(const std::vector<std::string>& command, const std::string& input = "", Stderr err = Stderr::kFile);

}  // namespace pairing::test
