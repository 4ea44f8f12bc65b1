#include "client/program/program.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <span>
#include <utility>

#include "absl/flags/commandlineflag.h"
#include "absl/flags/parse.h"
#include "absl/flags/reflection.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace pairing::client {
namespace {

absl::string_view program_name;

// Abseil's own help is arranged by source file, and exits with 1.
void PrintHelp(absl::string_view usage) {
  std::map<std::pair<std::string, absl::string_view>, const absl::CommandLineFlag*> flags;
  for (const auto& [name, flag] : absl::GetAllFlags()) {
    if (absl::StrContains(flag->Filename(), "client/")) flags[{flag->Filename(), name}] = flag;
  }
  absl::PrintF("%s\nFlags:\n", usage);
  for (const auto& [key, flag] : flags) {
    const std::string value = flag->DefaultValue();
    const bool unset = value.empty() || value == "false" || value == "0";
    absl::PrintF("  --%-18s %s%s\n", flag->Name(), flag->Help(), unset ? "" : absl::StrCat(" (default ", value, ")"));
  }
}

// Abseil reports a bad flag and calls exit(1), which here would say that something is false.
std::vector<std::string> ParseFlags(int argc, char** argv) {
  static bool parsing = true;
  std::atexit([] {
    if (parsing) std::_Exit(static_cast<int>(Exit::kBadInput));
  });
  const std::vector<char*> arguments = absl::ParseCommandLine(argc, argv);
  parsing = false;
  return {arguments.begin() + 1, arguments.end()};
}

Exit ReportFailure(const absl::Status& status) {
  if (absl::IsInvalidArgument(status) || absl::IsResourceExhausted(status)) {
    PrintError(status.message());
    return Exit::kBadInput;
  }
  PrintError(status.ToString());
  if (absl::IsDataLoss(status)) return Exit::kFalse;
  if (absl::IsUnavailable(status)) PrintError("check that pairingd is serving at --server, with the same use of TLS");
  if (absl::IsDeadlineExceeded(status)) PrintError("a longer --timeout may help");
  return Exit::kServerFailed;
}

}  // namespace

int RunProgram(const Program& program, int argc, char** argv) {
  program_name = program.name;
  const auto is_help = [](absl::string_view word) { return word == "--help" || word == "-help" || word == "-h"; };
  if (std::ranges::any_of(std::span(argv, argc), is_help)) {
    PrintHelp(program.usage);
    return static_cast<int>(Exit::kDone);
  }
  const absl::StatusOr<Exit> result = program.run(ParseFlags(argc, argv));
  return static_cast<int>(result.ok() ? *result : ReportFailure(result.status()));
}

absl::Status Print(absl::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::ErrnoToStatus(errno, "cannot write the output").message());
}

void PrintError(absl::string_view message) { absl::FPrintF(stderr, "%s: %s\n", program_name, Printable(message)); }

std::string Printable(absl::string_view text) {
  std::string printable;
  for (const char c : text) printable += absl::ascii_iscntrl(c) ? absl::CHexEscape({&c, 1}) : std::string(1, c);
  return printable;
}

}  // namespace pairing::client
