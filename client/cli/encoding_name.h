#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pairing/v1/pairing.pb.h"

// An encoding's name is its enumerator in lower case without "ENCODING_", or "standard" for ENCODING_UNSPECIFIED.
namespace pairing::client::cli {

std::string EncodingName(int encoding);
std::vector<std::string> EncodingNames(const v1::Curve& curve);
absl::StatusOr<v1::Encoding> ParseEncoding(absl::string_view name);

}  // namespace pairing::client::cli
