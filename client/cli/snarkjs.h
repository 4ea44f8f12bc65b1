#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pairing/v1/verify.pb.h"

namespace pairing::client::cli {

// The paths of the files that `snarkjs groth16 verify` takes.
struct SnarkjsFiles {
  std::string key;
  std::string public_inputs;
  std::string proof;
};

// A request for the one proof, in the standard encoding, on the curve that the key names. An error names the file and
// its field. Whether the numbers make points and scalars is left for the server to judge.
absl::StatusOr<v1::VerifyGroth16Request> ReadSnarkjs(const SnarkjsFiles& files);

// Restates a server's message about that request in the files' terms: "proofs[0].b: ..." becomes
// "proof.json: pi_b: ...". Any other message is returned as it is.
std::string LocateInSnarkjs(absl::string_view message, const SnarkjsFiles& files);

}  // namespace pairing::client::cli
