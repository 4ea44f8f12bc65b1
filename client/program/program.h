#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// What `pairing` and `pairing-load` do alike: flags, help, errors and the exit status.
namespace pairing::client {

enum class Exit { kDone = 0, kFalse = 1, kBadInput = 2, kServerFailed = 3 };

struct Program {
  absl::string_view name;
  std::string usage;  // --help prints this, then the flags.
  // Gets the arguments that are not flags.
  absl::StatusOr<Exit> (*run)(const std::vector<std::string>& arguments);
};

// The body of main().
int RunProgram(const Program& program, int argc, char** argv);

// Writes to standard output, and flushes.
absl::Status Print(absl::string_view text);
// The same, as the last step of a run that went well.
absl::StatusOr<Exit> Finish(absl::string_view output);

// Writes "<program>: <message>" to standard error, as one printable line.
void PrintError(absl::string_view message);

// Escapes control characters, and nothing else.
std::string Printable(absl::string_view text);

}  // namespace pairing::client
