#pragma once

#include <filesystem>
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

// A new directory, removed with its contents at the end.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  std::string Path(const std::string& name) const { return path_ / name; }
  // Returns the file's path.
  std::string Write(const std::string& name, const std::string& contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace pairing::test
