#include "client/cli/encoding_name.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

namespace pairing::client::cli {

std::string EncodingName(int encoding) {
  if (encoding == v1::ENCODING_UNSPECIFIED) return "standard";
  if (!v1::Encoding_IsValid(encoding)) return absl::StrCat(encoding);  // From a newer server.
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Encoding_Name(static_cast<v1::Encoding>(encoding)), "ENCODING_"));
}

std::vector<std::string> EncodingNames(const v1::Curve& curve) {
  std::vector<std::string> names;
  for (const int encoding : curve.encodings()) names.push_back(EncodingName(encoding));
  return names;
}

absl::StatusOr<v1::Encoding> ParseEncoding(absl::string_view name) {
  std::vector<std::string> names;
  for (int i = 0; i < v1::Encoding_descriptor()->value_count(); ++i) {
    const int encoding = v1::Encoding_descriptor()->value(i)->number();
    names.push_back(EncodingName(encoding));
    if (absl::EqualsIgnoreCase(name, names.back())) return static_cast<v1::Encoding>(encoding);
  }
  return absl::InvalidArgumentError(absl::StrCat("--encoding: UNSUPPORTED: choose from ", absl::StrJoin(names, ", ")));
}

}  // namespace pairing::client::cli
