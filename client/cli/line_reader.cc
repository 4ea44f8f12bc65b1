#include "client/cli/line_reader.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/file.h"
#include "client/status_macros.h"

namespace pairing::client::cli {
namespace {

// Well above the hex of the largest request.
constexpr size_t kMaxLineMib = 16;
// A point has at least 64 digits, so no line of points has more. It bounds the memory that short fields take.
constexpr size_t kMaxFields = (kMaxLineMib << 20) / 64;
constexpr absl::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Points given in place of the file must not be echoed, even if they are cut short.
bool MayHoldAPoint(absl::string_view path) {
  constexpr int kDigitsInARow = 32;
  return !std::ranges::search_n(path, kDigitsInARow, true, {}, absl::ascii_isxdigit).empty();
}

absl::string_view Unquote(absl::string_view field) {
  absl::string_view inside = field;
  return absl::ConsumePrefix(&inside, "\"") && absl::ConsumeSuffix(&inside, "\"") ? inside : field;
}

absl::StatusOr<std::vector<std::string>> ParseFields(absl::string_view text, bool may_be_header) {
  text = absl::StripPrefix(text, kByteOrderMark);
  text = text.substr(0, text.find('#'));
  std::vector<std::string> fields;
  for (absl::string_view field : absl::StrSplit(text, absl::ByAnyChar(" \t,;"))) {
    field = Unquote(field);
    if (field.empty()) continue;
    if (fields.size() == kMaxFields) {
      return absl::InvalidArgumentError(absl::StrCat("more than ", kMaxFields, " fields; a field is a whole point"));
    }
    absl::StatusOr<std::string> bytes = ParseHex(field, absl::StrCat("field ", fields.size() + 1));
    if (!bytes.ok()) {
      const absl::string_view advice = may_be_header ? "; if this is a title or a header, start the line with #" : "";
      return absl::InvalidArgumentError(absl::StrCat(bytes.status().message(), advice));
    }
    fields.push_back(*std::move(bytes));
  }
  return fields;
}

}  // namespace

absl::StatusOr<LineReader> LineReader::Open(const std::string& path) {
  if (path == "-") return LineReader(stdin, "standard input");
  std::string name = MayHoldAPoint(path) ? "FILE" : path;
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return FileError(name);
  return LineReader(file, std::move(name));
}

LineReader::LineReader(std::FILE* file, std::string name) : file_(file), name_(std::move(name)) {}

void LineReader::Closer::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

absl::StatusOr<std::optional<Line>> LineReader::Next() {
  while (true) {
    PAIRING_ASSIGN_OR_RETURN(const bool more, ReadText());
    if (!more) return std::nullopt;
    absl::StatusOr<std::vector<std::string>> fields = ParseFields(text_, !past_header_);
    if (!fields.ok()) return LineError(number_, fields.status().message());
    if (fields->empty()) continue;
    past_header_ = true;
    return Line{number_, *std::move(fields)};
  }
}

absl::StatusOr<bool> LineReader::ReadText() {
  text_.clear();
  ++number_;
  int c = 0;
  while ((c = getc_unlocked(file_.get())) != EOF) {  // NOLINT(concurrency-mt-unsafe): one thread reads the file
    const bool ends_crlf = std::exchange(after_carriage_return_, c == '\r') && c == '\n';
    if (ends_crlf) continue;
    if (c == '\n' || c == '\r') return true;
    if (c == '\0') return LineError(number_, "a NUL byte: this is binary or UTF-16; save it as hex in UTF-8 text");
    if (text_.size() == kMaxLineMib << 20) return LineError(number_, absl::StrCat("longer than ", kMaxLineMib, " MiB"));
    text_.push_back(static_cast<char>(c));
  }
  if (std::ferror(file_.get()) != 0) return FileError(name_);
  return !text_.empty();
}

absl::StatusOr<std::string> ParseHex(absl::string_view text, absl::string_view name) {
  const absl::string_view digits = absl::StartsWithIgnoreCase(text, "0x") ? text.substr(2) : text;
  const auto bad = std::ranges::find_if_not(digits, absl::ascii_isxdigit);
  if (bad != digits.end()) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " is not hex: its character ", text.size() - (digits.end() - bad) + 1, " is ",
                     absl::ascii_isgraph(*bad) ? "not one of 0-9, a-f" : "invisible or not ASCII"));
  }
  if (digits.empty()) return absl::InvalidArgumentError(absl::StrCat(name, " has no hex digits"));
  if (digits.size() % 2 != 0) {
    return absl::InvalidArgumentError(absl::StrCat(name, " has an odd number of hex digits, ", digits.size(),
                                                   ": it is cut short or has lost a leading zero"));
  }
  std::string bytes(digits.size() / 2, '\0');
  OPENSSL_hexstr2buf_ex(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), nullptr,
                        std::string(digits).c_str(), '\0');
  return bytes;
}

absl::Status LineError(size_t number, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat("line ", number, ": ", cause));
}

}  // namespace pairing::client::cli
