#include "core/protocol/hash.h"

#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/encoding/codec.h"

namespace pairing::core {
namespace {

constexpr size_t kDigestBytes = 32, kBlockBytes = 64;

std::string Sha256(const std::string& message) {
  static const std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> kAlgorithm(EVP_MD_fetch(nullptr, "SHA256", nullptr),
                                                                     EVP_MD_free);
  std::string digest(kDigestBytes, '\0');
  auto* out = reinterpret_cast<unsigned char*>(digest.data());
  if (EVP_Digest(message.data(), message.size(), out, nullptr, kAlgorithm.get(), nullptr) != 1) {
    throw std::runtime_error("SHA-256 failed");
  }
  return digest;
}

// Section 5.3.1.
std::string ExpandMessage(Bytes dst, Bytes message, size_t length) {
  const std::string tag = std::string(dst) + static_cast<char>(dst.size());
  std::string first_input(kBlockBytes, '\0');
  first_input.append(message).append({static_cast<char>(length >> 8), static_cast<char>(length), '\0'}).append(tag);
  const std::string first = Sha256(first_input);
  std::string block(kDigestBytes, '\0'), expanded;
  for (char count = 1; expanded.size() < length; ++count) {
    std::ranges::transform(block, first, block.begin(), std::bit_xor<char>());
    block = Sha256(block.append(1, count).append(tag));
    expanded.append(block);
  }
  return expanded;
}

}  // namespace

std::optional<Error> CheckDst(Bytes dst) {
  if (dst.empty()) return Error{"dst", Reason::kEmpty, "give a domain separation tag that no other use shares"};
  if (dst.size() <= 255) return std::nullopt;
  return Error{"dst", Reason::kWrongLength, "it has over 255 bytes; shorten it as section 5.3.3 of RFC 9380 says"};
}

void HashToGroup(const Dispatcher& dispatcher, const Modulus& field, Group group, std::span<const HashTask> tasks) {
  const CurveFacts& curve = dispatcher.curve();
  const Codec codec(curve);
  const size_t limbs = curve.modulus.size(), point_limbs = codec.LimbsOf(group), degree = point_limbs / limbs / 2;
  const size_t bytes_each = (curve.bits + 128 + 7) / 8;
  const auto point = [&](const HashTask& task, size_t n) {
    return std::span(*task.point).subspan(n * point_limbs, point_limbs);
  };

  std::vector<Limb*> pairs;
  std::vector<Limb> signs;
  for (const HashTask& task : tasks) {
    const std::string uniform = ExpandMessage(task.dst, task.message, 2 * degree * bytes_each);
    task.point->resize(2 * point_limbs);
    pairs.push_back(task.point->data());
    for (size_t n = 0; n < 2; ++n) {
      for (size_t i = 0; i < degree; ++i) {
        const Limbs coefficient = field.Reduce(Bytes(uniform).substr((n * degree + i) * bytes_each, bytes_each));
        std::ranges::copy(coefficient, &point(task, n)[i * limbs]);
      }
      signs.push_back(codec.Parity(point(task, n).first(point_limbs / 2)));
    }
  }
  dispatcher.MapToCurve(group, pairs);
  for (size_t i = 0; i < signs.size(); ++i) {
    const std::span mapped = point(tasks[i / 2], i % 2);
    codec.Negate(mapped, signs[i] ^ codec.Parity(mapped.last(point_limbs / 2)));
  }
  dispatcher.MapToGroup(group, pairs);
  for (const HashTask& task : tasks) task.point->resize(point_limbs);
}

}  // namespace pairing::core
