#include "core/encoding/codec.h"

#include "core/kernel/integer.h"

namespace pairing::core {
namespace {

// The flags of the ZCash format, in the top bits of the first byte.
constexpr Limb kCompressedFlag = 0x80, kIdentityFlag = 0x40, kLargerFlag = 0x20;
// Elsewhere a compressed point starts with this byte plus sgn0(y).
constexpr Limb kCompressedPrefix = 0x02;

Limb ByteAt(Bytes bytes, size_t i) { return static_cast<unsigned char>(bytes[i]); }

void ReadBigEndian(Bytes bytes, Limb* number) {
  for (size_t i = 0; i < bytes.size(); ++i) number[i / 8] |= ByteAt(bytes, bytes.size() - 1 - i) << (8 * (i % 8));
}

Error Refusal(Reason reason, std::string detail) { return {"", reason, std::move(detail)}; }

}  // namespace

Codec::Codec(const CurveFacts& curve) : curve_(curve), limbs_(curve.modulus.size()), bytes_((curve.bits + 7) / 8) {}

size_t Codec::PointBytes(Group group, bool compressed) const {
  const size_t coordinate = Degree(group) * bytes_;
  return compressed ? coordinate + (curve_.zcash ? 0 : 1) : 2 * coordinate;
}

Result<ParsedPoint> Codec::ParsePoint(Group group, Bytes bytes) const {
  ParsedPoint point{.limbs = Limbs(PointLimbs(group)), .is_compressed = bytes.size() == PointBytes(group, true)};
  if (!point.is_compressed && bytes.size() != PointBytes(group, false)) {
    return Refusal(Reason::kWrongLength, "got " + std::to_string(bytes.size()) + " bytes, but a point of " +
                                             std::string(Name(group)) + " on " + std::string(curve_.name) + " has " +
                                             std::to_string(PointBytes(group, false)) + ", or " +
                                             std::to_string(PointBytes(group, true)) + " compressed");
  }
  const Limb first = ByteAt(bytes, 0);
  if (point.is_compressed && !curve_.zcash) bytes.remove_prefix(1);
  const size_t half = point.limbs.size() / 2, coordinate = Degree(group) * bytes_;
  ReadElement(bytes.substr(0, coordinate), std::span(point.limbs).first(half));
  if (!point.is_compressed) ReadElement(bytes.substr(coordinate), std::span(point.limbs).last(half));

  if (curve_.zcash) {
    point.limbs[half - 1] &= ~((kCompressedFlag | kIdentityFlag | kLargerFlag) << (8 * ((bytes_ - 1) % 8)));
    point.sign = first / kLargerFlag & 1;
    point.is_identity = Reveal(first / kIdentityFlag);
    if (Reveal(first / kCompressedFlag) != point.is_compressed) {
      return Refusal(Reason::kBadFlags, "bit 0x80 of the first byte must be set exactly when the point is compressed");
    }
    if ((point.is_identity || !point.is_compressed) && Reveal(point.sign)) {
      return Refusal(Reason::kBadFlags, "bit 0x20 of the first byte is only for a compressed point with a y");
    }
    if (point.is_identity && !Reveal(ZeroBit(point.limbs))) {
      return Refusal(Reason::kBadFlags, "bit 0x40 of the first byte marks the identity, so all else must be zero");
    }
  } else {
    point.sign = first & 1;
    point.is_identity = Reveal(ZeroBit(point.limbs) & ZeroBit(first));
    if (point.is_compressed && !point.is_identity && !Reveal(ZeroBit((first & ~Limb{1}) ^ kCompressedPrefix))) {
      return Refusal(Reason::kBadFlags, "a compressed point starts with 02 or 03, and the identity is all zeros");
    }
  }

  Limb in_range = 1;
  for (size_t i = 0; i < point.limbs.size(); i += limbs_) in_range &= LessBit(&point.limbs[i], curve_.modulus);
  if (!Reveal(in_range)) return Refusal(Reason::kCoordinateOutOfRange, "every coefficient must be below p");
  return point;
}

Result<Limbs> Codec::ParseScalar(Bytes bytes) const {
  if (bytes.size() != ScalarBytes()) {
    return Refusal(Reason::kWrongLength, "got " + std::to_string(bytes.size()) + " bytes, but a scalar on " +
                                             std::string(curve_.name) + " has " + std::to_string(ScalarBytes()));
  }
  Limbs scalar(curve_.order.size());
  ReadBigEndian(bytes, scalar.data());
  if (!Reveal(LessBit(scalar.data(), curve_.order))) {
    return Refusal(Reason::kScalarOutOfRange, "a scalar must be below the group order r");
  }
  return scalar;
}

void Codec::ChooseRoot(ParsedPoint& point) const {
  Negate(point.limbs, point.sign ^ SignOf(std::span(point.limbs).last(point.limbs.size() / 2)));
}

std::string Codec::WritePoint(std::span<const Limb> point, bool compressed) const {
  const std::span x = point.first(point.size() / 2), y = point.last(point.size() / 2);
  std::string out(compressed && !curve_.zcash ? 1 : 0, '\0');
  WriteElement(x, out);
  if (!compressed) WriteElement(y, out);
  const Limb identity = Spread(ZeroBit(point));
  Limb flags = 0;
  if (curve_.zcash) {
    flags = (identity & kIdentityFlag) | (compressed ? kCompressedFlag | SignOf(y) * kLargerFlag : 0);
  } else if (compressed) {
    flags = ~identity & (kCompressedPrefix | SignOf(y));
  }
  out[0] = static_cast<char>(ByteAt(out, 0) | flags);
  return out;
}

std::string Codec::WriteGt(std::span<const Limb> value) const {
  std::string out;
  WriteElement(value, out);
  return out;
}

void Codec::Negate(std::span<Limb> point, Limb whether) const {
  for (size_t i = point.size() / 2; i < point.size(); i += limbs_) {
    Limb negated[kMostLimbs];
    SubtractLimbs(negated, curve_.modulus.data(), &point[i], limbs_);
    SelectLimbs(&point[i], whether & ~ZeroBit(point.subspan(i, limbs_)), negated, &point[i], limbs_);
  }
}

// ZCash: whether the highest non-zero coefficient is above p / 2. Otherwise sgn0 of RFC 9380: whether the lowest is
// odd.
Limb Codec::SignOf(std::span<const Limb> y) const {
  Limb sign = 0, decided = 0;
  for (size_t n = 0; n < y.size(); n += limbs_) {
    const std::span coefficient = y.subspan(curve_.zcash ? y.size() - limbs_ - n : n, limbs_);
    Limb negated[kMostLimbs];
    SubtractLimbs(negated, curve_.modulus.data(), coefficient.data(), limbs_);
    sign |= ~decided & (curve_.zcash ? LessBit(negated, coefficient) : coefficient[0] & 1);
    decided |= ZeroBit(coefficient) ^ 1;
  }
  return sign;
}

void Codec::ReadElement(Bytes bytes, std::span<Limb> element) const {
  for (size_t i = element.size(); i > 0; i -= limbs_, bytes.remove_prefix(bytes_)) {
    ReadBigEndian(bytes.substr(0, bytes_), &element[i - limbs_]);
  }
}

void Codec::WriteElement(std::span<const Limb> element, std::string& out) const {
  out.resize(out.size() + element.size() / limbs_ * bytes_);
  auto next = out.rbegin();
  for (size_t start = 0; start < element.size(); start += limbs_) {
    for (size_t i = 0; i < bytes_; ++i) *next++ = static_cast<char>(element[start + i / 8] >> (8 * (i % 8)));
  }
}

}  // namespace pairing::core
