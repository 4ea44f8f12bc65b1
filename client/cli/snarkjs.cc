#include "client/cli/snarkjs.h"

#include <openssl/bn.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/file.h"
#include "client/status_macros.h"

namespace pairing::client::cli {
namespace {

using absl::StrCat;
using nlohmann::json;

// Well above the key of the most inputs that a request can hold.
constexpr size_t kMaxFileMib = 32;
// More than that key has. A parsed value takes dozens of times the one or two bytes of its shortest text.
constexpr int kMaxValues = 1 << 18;
// Longer than any coordinate. It bounds the time of a conversion from decimal.
constexpr size_t kMaxDigits = 1000;
constexpr int kScalarBits = 256;

struct SnarkjsCurve {
  absl::string_view name;  // The server takes these as aliases.
  int coordinate_bits;
  char identity_flag;  // The first byte of the identity. The rest are zero.
};

constexpr SnarkjsCurve kCurves[] = {{"bn128", 254, 0}, {"bls12381", 381, 0x40}};

absl::Status Bad(absl::string_view where, absl::string_view cause) {
  return absl::InvalidArgumentError(StrCat(where, ": ", cause));
}

// A value, with the file and the path in it that an error names.
struct Node {
  const json& value;
  std::string where;

  // Null if there is no such member.
  Node Member(const char* name) const {
    static const json kNull;
    return {value.contains(name) ? value[name] : kNull, StrCat(where, ": ", name)};
  }
  Node At(size_t index) const { return {value[index], StrCat(where, "[", index, "]")}; }
  bool IsListOf(size_t size) const { return value.is_array() && value.size() == size; }
};

// The library's own message quotes the input. `position` counts bytes from 1.
std::string DescribeSyntaxError(absl::string_view text, size_t position) {
  const absl::string_view before = text.substr(0, position - 1);
  const size_t line_start = before.rfind('\n') + 1;  // npos + 1 is 0.
  return StrCat("line ", 1 + std::ranges::count(before, '\n'), ": not JSON",
                position > text.size() ? ": the file is empty or cut short"
                                       : StrCat(" in UTF-8 at column ", position - line_start),
                "; expected a .json file as snarkjs writes it");
}

absl::StatusOr<json> ReadJson(const std::string& path) {
  PAIRING_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxFileMib));
  // One of these comes before each value inside a list or an object.
  if (std::ranges::count_if(text, [](char c) { return c == '[' || c == '{' || c == ','; }) > kMaxValues) {
    return Bad(path, StrCat("TOO_LARGE: it has more than ", kMaxValues, " values"));
  }
  try {
    return json::parse(text);
  } catch (const json::parse_error& error) {
    return Bad(path, DescribeSyntaxError(text, error.byte));
  } catch (const json::out_of_range&) {
    return Bad(path, "a number is too large to be read; put it in double quotes");
  }
}

// Big-endian, in the bytes that `bits` take. Like snarkjs, it reads decimal, and hex after 0x.
absl::StatusOr<std::string> Number(const Node& node, int bits, absl::string_view reason_if_large) {
  const std::string text = node.value.is_number_unsigned() ? node.value.dump()
                           : node.value.is_string()        ? node.value.get<std::string>()
                                                           : "";
  absl::string_view digits = text;
  const bool hex = absl::ConsumePrefix(&digits, "0x");
  if (digits.empty() || !std::ranges::all_of(digits, hex ? absl::ascii_isxdigit : absl::ascii_isdigit)) {
    return Bad(node.where, "expected a whole number in double quotes, with no sign, point or space");
  }
  BIGNUM* parsed = nullptr;
  if (digits.size() <= kMaxDigits) (hex ? BN_hex2bn : BN_dec2bn)(&parsed, std::string(digits).c_str());
  const std::unique_ptr<BIGNUM, decltype(&BN_free)> number(parsed, BN_free);
  if (number == nullptr || BN_num_bits(parsed) > bits) {
    return Bad(node.where, StrCat(reason_if_large, ": it has more than ", bits, " bits"));
  }
  std::string bytes((bits + 7) / 8, '\0');
  BN_bn2binpad(parsed, reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return bytes;
}

// A number, or [c0, c1] in G2. The bound on bits keeps a number from setting the flags of the ZCash format.
absl::StatusOr<std::string> Coordinate(const Node& node, v1::Group group, const SnarkjsCurve& curve) {
  if (group == v1::GROUP_G1) return Number(node, curve.coordinate_bits, "COORDINATE_OUT_OF_RANGE");
  if (!node.IsListOf(2)) return Bad(node.where, "expected a list of two numbers");
  PAIRING_ASSIGN_OR_RETURN(const std::string c0, Coordinate(node.At(0), v1::GROUP_G1, curve));
  PAIRING_ASSIGN_OR_RETURN(const std::string c1, Coordinate(node.At(1), v1::GROUP_G1, curve));
  return c1 + c0;
}

// snarkjs writes [x, y, 1], and the identity as [0, 1, 0].
absl::StatusOr<std::string> Point(const Node& node, v1::Group group, const SnarkjsCurve& curve) {
  if (!node.IsListOf(3)) return Bad(node.where, "expected a point, as a list of three coordinates");
  PAIRING_ASSIGN_OR_RETURN(const std::string x, Coordinate(node.At(0), group, curve));
  PAIRING_ASSIGN_OR_RETURN(const std::string y, Coordinate(node.At(1), group, curve));
  PAIRING_ASSIGN_OR_RETURN(const std::string z, Coordinate(node.At(2), group, curve));
  const std::string zero(x.size(), '\0');
  const std::string one = zero.substr(1) + '\1';
  if (x == zero && y == one && z == zero) return curve.identity_flag + zero.substr(1) + zero;
  if (z != one) return Bad(node.where, "the third coordinate must be 1, or the point must be the identity [0, 1, 0]");
  // Its bytes would be those of the identity.
  if (x == zero && y == zero) return Bad(node.where, "NOT_ON_CURVE: both coordinates are 0");
  return x + y;
}

constexpr absl::string_view kKey = "a verification key";
constexpr absl::string_view kPublicInputs = "a list of public inputs";
constexpr absl::string_view kProof = "a proof";

// Empty if it is none of the three.
absl::string_view KindOf(const json& document) {
  if (document.is_array()) return kPublicInputs;
  return document.contains("vk_alpha_1") ? kKey : document.contains("pi_a") ? kProof : "";
}

absl::StatusOr<json> ReadAs(absl::string_view kind, const std::string& path) {
  PAIRING_ASSIGN_OR_RETURN(json document, ReadJson(path));
  const Node protocol = Node{document, path}.Member("protocol");
  if (!protocol.value.is_null() && protocol.value != "groth16")
    return Bad(protocol.where, "UNSUPPORTED: it is not groth16");
  const absl::string_view found = KindOf(document);
  if (found == kind) return document;
  if (found.empty()) return Bad(path, StrCat("not ", kind, " as snarkjs writes it"));
  return Bad(path, StrCat("this is ", found, ", where ", kind, " belongs; the order is VERIFICATION_KEY PUBLIC PROOF"));
}

absl::StatusOr<v1::Groth16Key> Key(const Node& file, const SnarkjsCurve& curve) {
  v1::Groth16Key key;
  PAIRING_ASSIGN_OR_RETURN(*key.mutable_alpha_g1(), Point(file.Member("vk_alpha_1"), v1::GROUP_G1, curve));
  PAIRING_ASSIGN_OR_RETURN(*key.mutable_beta_g2(), Point(file.Member("vk_beta_2"), v1::GROUP_G2, curve));
  PAIRING_ASSIGN_OR_RETURN(*key.mutable_gamma_g2(), Point(file.Member("vk_gamma_2"), v1::GROUP_G2, curve));
  PAIRING_ASSIGN_OR_RETURN(*key.mutable_delta_g2(), Point(file.Member("vk_delta_2"), v1::GROUP_G2, curve));
  const Node ic = file.Member("IC");
  if (!ic.value.is_array()) return Bad(ic.where, "expected a list of points");
  for (size_t i = 0; i < ic.value.size(); ++i) {
    PAIRING_ASSIGN_OR_RETURN(*key.add_ic(), Point(ic.At(i), v1::GROUP_G1, curve));
  }
  return key;
}

absl::StatusOr<v1::Groth16Proof> Proof(const Node& file, const Node& inputs, const SnarkjsCurve& curve) {
  const Node named = file.Member("curve");
  if (!named.value.is_null() && named.value != std::string(curve.name)) {
    return Bad(named.where, StrCat("it is not the key's curve, ", curve.name));
  }
  v1::Groth16Proof proof;
  PAIRING_ASSIGN_OR_RETURN(*proof.mutable_a(), Point(file.Member("pi_a"), v1::GROUP_G1, curve));
  PAIRING_ASSIGN_OR_RETURN(*proof.mutable_b(), Point(file.Member("pi_b"), v1::GROUP_G2, curve));
  PAIRING_ASSIGN_OR_RETURN(*proof.mutable_c(), Point(file.Member("pi_c"), v1::GROUP_G1, curve));
  for (size_t i = 0; i < inputs.value.size(); ++i) {
    PAIRING_ASSIGN_OR_RETURN(*proof.add_public_inputs(), Number(inputs.At(i), kScalarBits, "SCALAR_OUT_OF_RANGE"));
  }
  return proof;
}

}  // namespace

absl::StatusOr<v1::VerifyGroth16Request> ReadSnarkjs(const SnarkjsFiles& files) {
  PAIRING_ASSIGN_OR_RETURN(const json key, ReadAs(kKey, files.key));
  PAIRING_ASSIGN_OR_RETURN(const json inputs, ReadAs(kPublicInputs, files.public_inputs));
  PAIRING_ASSIGN_OR_RETURN(const json proof, ReadAs(kProof, files.proof));

  const Node named = Node{key, files.key}.Member("curve");
  const SnarkjsCurve* curve =
      std::ranges::find_if(kCurves, [&](const SnarkjsCurve& one) { return named.value == std::string(one.name); });
  if (curve == std::end(kCurves)) return Bad(named.where, "UNKNOWN_CURVE: expected bn128 or bls12381");

  v1::VerifyGroth16Request request;
  request.set_curve(std::string(curve->name));
  PAIRING_ASSIGN_OR_RETURN(*request.mutable_key(), Key({key, files.key}, *curve));
  PAIRING_ASSIGN_OR_RETURN(*request.add_proofs(), Proof({proof, files.proof}, {inputs, files.public_inputs}, *curve));
  return request;
}

std::string LocateInSnarkjs(absl::string_view message, const SnarkjsFiles& files) {
  const std::pair<absl::string_view, std::string> places[] = {
      {"key.alpha_g1", files.key + ": vk_alpha_1"},
      {"key.beta_g2", files.key + ": vk_beta_2"},
      {"key.gamma_g2", files.key + ": vk_gamma_2"},
      {"key.delta_g2", files.key + ": vk_delta_2"},
      {"key.ic", files.key + ": IC"},
      {"key", files.key},
      {"proofs[0].public_inputs", files.public_inputs},
      {"proofs[0].a", files.proof + ": pi_a"},
      {"proofs[0].b", files.proof + ": pi_b"},
      {"proofs[0].c", files.proof + ": pi_c"},
      {"proofs[0]", StrCat(files.key, " with ", files.public_inputs)},  // Together they pass a limit.
  };
  for (const auto& [field, place] : places) {
    if (absl::ConsumePrefix(&message, field)) return StrCat(place, message);
  }
  return std::string(message);
}

}  // namespace pairing::client::cli
