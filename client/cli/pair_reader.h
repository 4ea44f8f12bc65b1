#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/line_reader.h"
#include "pairing/v1/pairing.pb.h"

namespace pairing::client::cli {

struct PairLine {
  size_t number = 0;
  google::protobuf::RepeatedPtrField<v1::PointPair> pairs;  // At least one.
};

// Reads lines of pairs. A line is G1 and G2 points in turn, or one field that is a run of uncompressed pairs. With a
// fixed G2 point, it is one G1 point, and its pair refers to fixed_g2[0]. The points are left for the server to judge.
class PairReader {
 public:
  // The lengths are those of the points in a run.
  PairReader(LineReader lines, size_t g1_bytes, size_t g2_bytes, bool fixed_g2)
      : lines_(std::move(lines)), g1_bytes_(g1_bytes), g2_bytes_(g2_bytes), fixed_g2_(fixed_g2) {}

  // Reads whole lines until they hold `pairs` pairs or `bytes` bytes of points. It gives none at the end of the input;
  // but input without a single pair is an error, so that an empty file never passes a check.
  absl::StatusOr<std::vector<PairLine>> Read(size_t pairs, size_t bytes);

 private:
  absl::StatusOr<PairLine> Parse(const Line& line) const;

  LineReader lines_;
  size_t g1_bytes_;
  size_t g2_bytes_;
  bool fixed_g2_;
  bool empty_ = true;
};

// Restates a server's message about `list`[i], where the list holds the pairs of `lines` in order, in the terms of the
// input: "pairs[9].g2: ..." may become "line 4: pair 2: g2: ...". Any other message is returned as it is.
std::string LocatePair(absl::string_view message, absl::string_view list, std::span<const PairLine> lines);

// The same for "equations[i]", where each line is the left side of one equation.
std::string LocateEquation(absl::string_view message, std::span<const PairLine> lines);

}  // namespace pairing::client::cli
