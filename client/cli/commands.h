#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "client/program/program.h"

namespace pairing::client::cli {

// A command line, once its shape has been checked against the table in main.cc.
struct Invocation {
  const Client& client;
  std::vector<std::string> operands;
  v1::Curve curve;  // Set for the commands that take --curve.
  v1::Encoding encoding;
  bool json;
  bool tate;
  bool allow_forgeable_key;
  std::string fixed_g2;  // Bytes, or empty.
  uint64_t count;
  uint64_t seed;
};

// Each prints its results to standard output.
absl::StatusOr<Exit> Curves(const Invocation& invocation);
absl::StatusOr<Exit> Random(const Invocation& invocation);
absl::StatusOr<Exit> Pair(const Invocation& invocation);
absl::StatusOr<Exit> Batch(const Invocation& invocation);
absl::StatusOr<Exit> Product(const Invocation& invocation);
absl::StatusOr<Exit> Check(const Invocation& invocation);
absl::StatusOr<Exit> Verify(const Invocation& invocation);

}  // namespace pairing::client::cli
