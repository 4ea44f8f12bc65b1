#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace pairing::client::cli {

struct Line {
  size_t number = 0;                // From 1, counting blank lines and comments.
  std::vector<std::string> fields;  // Bytes. There is at least one.
};

// Reads lines of hex fields, holding one line at a time.
//
// Spaces, tabs, commas and semicolons part the fields, and '#' starts a comment. A field may stand in double quotes,
// as spreadsheets write it. LF, CRLF and CR all end a line, and a line may start with UTF-8's byte-order mark.
class LineReader {
 public:
  // "-" is standard input.
  static absl::StatusOr<LineReader> Open(const std::string& path);

  // The next line that has a field, or nothing at the end.
  absl::StatusOr<std::optional<Line>> Next();

 private:
  struct Closer {
    void operator()(std::FILE* file) const;
  };

  LineReader(std::FILE* file, std::string name);
  // Fills text_. False at the end.
  absl::StatusOr<bool> ReadText();

  std::unique_ptr<std::FILE, Closer> file_;
  std::string name_;
  std::string text_;
  size_t number_ = 0;
  bool after_carriage_return_ = false;
  bool past_header_ = false;
};

// Takes either case, with or without 0x. An error calls the text `name` and quotes none of it: it may be a secret.
absl::StatusOr<std::string> ParseHex(absl::string_view text, absl::string_view name);

// INVALID_ARGUMENT, "line 3: <cause>".
absl::Status LineError(size_t number, absl::string_view cause);

}  // namespace pairing::client::cli
