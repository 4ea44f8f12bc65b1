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

void MapToGroup(const Dispatcher& dispatcher, Group group, std::span<Limb* const> tasks) {
  const Codec codec(dispatcher.curve());
  const size_t size = codec.LimbsOf(group);
  const auto point = [&](size_t i) { return std::span(tasks[i / 2] + i % 2 * size, size); };
  Limbs signs(2 * tasks.size());
  for (size_t i = 0; i < signs.size(); ++i) signs[i] = codec.Parity(point(i).first(size / 2));
  dispatcher.MapToCurve(group, tasks);
  for (size_t i = 0; i < signs.size(); ++i) codec.Negate(point(i), signs[i] ^ codec.Parity(point(i).last(size / 2)));
  dispatcher.MapToGroup(group, tasks);
}

void HashToGroup(const Dispatcher& dispatcher, const Modulus& field, Group group, std::span<const HashTask> tasks) {
  const CurveFacts& curve = dispatcher.curve();
  const size_t limbs = curve.modulus.size(), point_limbs = Codec(curve).LimbsOf(group);
  const size_t degree = point_limbs / limbs / 2, bytes_each = (curve.bits + 128 + 7) / 8;
  std::vector<Limb*> pairs;
  for (const HashTask& task : tasks) {
    const std::string uniform = ExpandMessage(task.dst, task.message, 2 * degree * bytes_each);
    task.point->resize(2 * point_limbs);
    pairs.push_back(task.point->data());
    for (size_t i = 0; i < 2 * degree; ++i) {
      const Limbs coefficient = field.Reduce(Bytes(uniform).substr(i * bytes_each, bytes_each));
      std::ranges::copy(coefficient, pairs.back() + i / degree * point_limbs + i % degree * limbs);
    }
  }
  MapToGroup(dispatcher, group, pairs);
  for (const HashTask& task : tasks) task.point->resize(point_limbs);
}

}  // namespace pairing::core
