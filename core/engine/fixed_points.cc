#include "core/engine/fixed_points.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <deque>
#include <string>

namespace pairing::core {

PreparedPoint::~PreparedPoint() { OPENSSL_cleanse(lines.data(), lines.size() * sizeof(Limb)); }

FixedPoints::FixedPoints(const Context& context, Encoding encoding, std::vector<Bytes> points)
    : context_(context), encoding_(encoding), inputs_(std::move(points)), prepared_(size()), errors_(size()) {}

Stage FixedPoints::stage() const {
  return {size(), context_.costs.miller + context_.costs.g2.decompress, context_.dispatcher.lanes()};
}

void FixedPoints::Prepare(size_t begin, size_t end) {
  constexpr size_t kBlock = 32;
  for (; begin < end; begin += kBlock) PrepareBlock(begin, std::min(end, begin + kBlock));
}

void FixedPoints::PrepareBlock(size_t begin, size_t end) {
  struct Miss {
    size_t index;
    Cache::Key key;
    Point point;
    std::shared_ptr<PreparedPoint> prepared = std::make_shared<PreparedPoint>();
    bool in_g2 = false;
  };
  std::deque<Miss> misses;
  std::vector<Point*> points;
  for (size_t i = begin; i < end; ++i) {
    const Cache::Key key = context_.cache.KeyFor(context_.curve.name, encoding_, inputs_[i]);
    prepared_[i] = std::static_pointer_cast<const PreparedPoint>(context_.cache.Find(key));
    if (prepared_[i]) continue;
    misses.push_back({i, key, Point(context_.codec, Group::kG2, inputs_[i])});
    points.push_back(&misses.back().point);
  }
  context_.validator.CheckCurve(points);

  std::vector<Arithmetic::Preparation> tasks;
  for (Miss& miss : misses) {
    if (miss.point.error() || miss.point.is_identity()) continue;
    miss.prepared->lines.resize(context_.dispatcher.scalar().prepared_limbs());
    tasks.push_back({miss.point.curve_point(), miss.prepared->lines.data(), &miss.in_g2});
  }
  context_.dispatcher.Prepare(tasks);

  for (Miss& miss : misses) {
    if (!miss.prepared->lines.empty()) miss.point.Conclude(miss.in_g2);
    errors_[miss.index] = miss.point.error();
    if (!miss.point.is_validated()) continue;
    context_.cache.Insert(miss.key, miss.prepared, miss.prepared->lines.size() * sizeof(Limb));
    prepared_[miss.index] = std::move(miss.prepared);
  }
}

std::optional<Error> FixedPoints::FirstError() const {
  for (size_t i = 0; i < size(); ++i) {
    if (errors_[i]) return Error{"fixed_g2[" + std::to_string(i) + "]", errors_[i]->reason, errors_[i]->detail};
  }
  return std::nullopt;
}

}  // namespace pairing::core
