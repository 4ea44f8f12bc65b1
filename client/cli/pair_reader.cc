#include "client/cli/pair_reader.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/item_error.h"
#include "client/status_macros.h"

namespace pairing::client::cli {

absl::StatusOr<std::vector<PairLine>> PairReader::Read(size_t pairs, size_t bytes) {
  std::vector<PairLine> lines;
  size_t pairs_read = 0;
  size_t bytes_read = 0;
  while (pairs_read < pairs && bytes_read < bytes) {
    PAIRING_ASSIGN_OR_RETURN(const std::optional<Line> line, lines_.Next());
    if (!line) break;
    PAIRING_ASSIGN_OR_RETURN(lines.emplace_back(), Parse(*line));
    pairs_read += lines.back().pairs.size();
    for (const std::string& field : line->fields) bytes_read += field.size();
    empty_ = false;
  }
  if (empty_) return absl::InvalidArgumentError("EMPTY: the input has no line with a pair");
  return lines;
}

absl::StatusOr<PairLine> PairReader::Parse(const Line& line) const {
  const std::vector<std::string>& fields = line.fields;
  PairLine parsed;
  parsed.number = line.number;
  const auto add_pair = [&parsed](const std::string& g1) {
    v1::PointPair* pair = parsed.pairs.Add();
    pair->set_g1(g1);
    return pair;
  };

  if (fixed_g2_) {
    if (fields.size() != 1) {
      return LineError(line.number, absl::StrCat(fields.size(), " fields, but with --fixed_g2 a line is one G1 point"));
    }
    add_pair(fields[0])->set_fixed_g2_index(0);
  } else if (fields.size() == 1) {
    const std::string& run = fields[0];
    const size_t pair_bytes = g1_bytes_ + g2_bytes_;
    if (pair_bytes == 0 || run.size() % pair_bytes != 0) {
      return LineError(line.number, absl::StrCat("WRONG_LENGTH: one field of ", run.size(),
                                                 " bytes; expected a G1 and a G2 point, or a run of pairs of ",
                                                 pair_bytes, " bytes each in this curve and encoding"));
    }
    for (size_t at = 0; at < run.size(); at += pair_bytes) {
      add_pair(run.substr(at, g1_bytes_))->set_g2(run.substr(at + g1_bytes_, g2_bytes_));
    }
  } else if (fields.size() % 2 == 0) {
    for (size_t i = 0; i < fields.size(); i += 2) add_pair(fields[i])->set_g2(fields[i + 1]);
  } else {
    return LineError(line.number, absl::StrCat(fields.size(), " fields, but G1 and G2 points must come in pairs"));
  }
  return parsed;
}

std::string LocatePair(absl::string_view message, absl::string_view list, std::span<const PairLine> lines) {
  const std::optional<ItemError> error = ParseItemError(message, list);
  if (!error) return std::string(message);
  size_t index = error->index;
  for (const PairLine& line : lines) {
    const size_t count = line.pairs.size();
    if (index < count) {
      return absl::StrCat("line ", line.number, count > 1 ? absl::StrCat(": pair ", index + 1) : "",
                          absl::StartsWith(error->rest, ".") ? ": " : "", absl::StripPrefix(error->rest, "."));
    }
    index -= count;
  }
  return std::string(message);
}

std::string LocateEquation(absl::string_view message, std::span<const PairLine> lines) {
  const std::optional<ItemError> error = ParseItemError(message, "equations");
  if (!error || error->index >= lines.size()) return std::string(message);
  if (absl::StartsWith(error->rest, ".left[")) return LocatePair(error->rest, ".left", lines.subspan(error->index, 1));
  return absl::StrCat("line ", lines[error->index].number, error->rest);
}

}  // namespace pairing::client::cli
