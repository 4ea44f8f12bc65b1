// The `verify` command.

#include <optional>
#include <string>
#include <utility>

#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/snarkjs.h"
#include "client/status_macros.h"

namespace pairing::client::cli {

absl::StatusOr<Exit> Verify(const Invocation& invocation) {
  if (invocation.operands[0] != "groth16") {
    return absl::InvalidArgumentError("verify takes the scheme groth16, then VERIFICATION_KEY PUBLIC PROOF");
  }
  const SnarkjsFiles files = {invocation.operands[1], invocation.operands[2], invocation.operands[3]};
  PAIRING_ASSIGN_OR_RETURN(v1::VerifyGroth16Request request, ReadSnarkjs(files));
  request.set_allow_forgeable_key(invocation.allow_forgeable_key);
  const auto response = invocation.client.VerifyGroth16(std::move(request));
  if (!response.ok())
    return absl::Status(response.status().code(), LocateInSnarkjs(response.status().message(), files));

  const v1::Verdict& verdict = response->verdicts(0);
  const std::string error = LocateInSnarkjs(verdict.error(), files);
  PAIRING_RETURN_IF_ERROR(Print(FormatVerdict(verdict.valid(), error, std::nullopt, invocation.json)));
  if (!error.empty()) return absl::InvalidArgumentError(error);
  return verdict.valid() ? Exit::kDone : Exit::kFalse;
}

}  // namespace pairing::client::cli
