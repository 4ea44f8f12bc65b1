#include "core/engine/products.h"

#include <algorithm>

namespace pairing::core {
namespace {

constexpr uint32_t kLoopsPerUnit = 4;
// Validating and adding this many points of G1 costs no more than a few Miller loops.
constexpr uint32_t kFixedPairsPerLoop = 32;

// Live pairs sort first.
int64_t SortKey(const Factor& factor) {
  const uint32_t* index = std::get_if<uint32_t>(&factor.pair.g2);
  return index != nullptr ? int64_t{*index} : -1;
}

}  // namespace

Products::Products(const Context& context, Encoding encoding, std::vector<Bytes> fixed_g2, Spoils spoils,
                   Receiver receiver)
    : context_(context),
      spoils_(spoils),
      receiver_(std::move(receiver)),
      fixed_(context, encoding, std::move(fixed_g2)) {}

void Products::Add(std::span<const PointPair> pairs, std::span<const PointPair> divisors) {
  for (const bool inverted : {false, true}) {
    for (const PointPair& pair : inverted ? divisors : pairs) {
      factors_.push_back({pair, static_cast<uint32_t>(factors_.size()), inverted});
    }
  }
  std::ranges::sort(factors_.begin() + starts_.back(), factors_.end(), {}, SortKey);
  starts_.push_back(factors_.size());
  CutIntoUnits(starts_.size() - 2);
}

void Products::CutIntoUnits(uint32_t product) {
  const Costs& costs = context_.costs;
  const auto decompression = [&](Group group, Bytes point) {
    return point.size() == context_.codec.PointBytes(group, true) ? costs.of(group).decompress : 0;
  };
  uint32_t in_this_loop = 0;
  for (uint32_t i = starts_[product]; i < starts_[product + 1]; ++i) {
    const Bytes* g2 = std::get_if<Bytes>(&factors_[i].pair.g2);
    pair_seconds_ += costs.g1.validate + decompression(Group::kG1, factors_[i].pair.g1);
    if (g2 != nullptr) pair_seconds_ += decompression(Group::kG2, *g2);

    const bool first = i == starts_[product];
    const bool collapses = !first && g2 == nullptr && SortKey(factors_[i]) == SortKey(factors_[i - 1]);
    if (collapses && ++in_this_loop < kFixedPairsPerLoop) continue;
    in_this_loop = 0;
    if (first || units_.back().miller_loops == kLoopsPerUnit) units_.push_back({product, i, 0});
    if (!collapses || units_.back().miller_loops == 0) pair_seconds_ += costs.miller;
    if (first) pair_seconds_ += costs.final_exponentiation;
    ++units_.back().miller_loops;
  }
}

double Products::EstimatedSeconds() const {
  return static_cast<double>(fixed_.size()) * fixed_.stage().seconds_per_unit + pair_seconds_;
}

std::optional<Stage> Products::NextStage() {
  if (phase_ == Phase::kNotStarted && fixed_.size() > 0) {
    phase_ = Phase::kFixedPoints;
    return fixed_.stage();
  }
  phase_ = phase_ < Phase::kPairs && !units_.empty() && !fixed_.FirstError() ? Phase::kPairs : Phase::kDone;
  if (phase_ == Phase::kDone) return std::nullopt;
  return Stage{units_.size(), pair_seconds_ / static_cast<double>(units_.size()), context_.dispatcher.lanes()};
}

void Products::Run(size_t begin, size_t end, Workload& workload) {
  if (phase_ == Phase::kFixedPoints) return fixed_.Prepare(begin, end);
  while (begin < end) {
    const Unit& first = units_[begin];
    size_t miller_loops = 0;
    for (; begin < end && units_[begin].product == first.product && miller_loops < Workload::kBlockSize; ++begin) {
      miller_loops += units_[begin].miller_loops;
    }
    const std::span factors = std::span(factors_).subspan(first.begin, StartOfUnit(begin) - first.begin);
    if (!IsMoot(factors)) workload.Add({this, first.product, factors, &fixed_}, miller_loops);
  }
}

// Whether the call is already refused, for a pair that comes before all of these.
bool Products::IsMoot(std::span<const Factor> factors) {
  const std::lock_guard lock(mutex_);
  if (spoils_ == Spoils::kItsProduct || faults_.empty()) return false;
  return faults_.begin()->second.position < std::ranges::min(factors, {}, &Factor::position).position;
}

std::optional<Limbs> Products::Merge(const Share& share, std::variant<Limbs, Fault> outcome) {
  const size_t factors = starts_[share.product + 1] - starts_[share.product];
  Limbs* value = std::get_if<Limbs>(&outcome);
  if (value != nullptr && share.factors.size() == factors) return std::move(*value);

  const std::lock_guard lock(mutex_);
  if (value == nullptr) {
    const Fault& fault = std::get<Fault>(outcome);
    Fault& kept = faults_.try_emplace(share.product, fault).first->second;
    if (fault.position < kept.position) kept = fault;
    return std::nullopt;  // Its factors never count as done, so the product never has a value.
  }
  Partial& partial = partials_[share.product];
  if (partial.factors_done > 0) context_.dispatcher.scalar().MultiplyValues(value->data(), partial.value.data());
  partial = {partial.factors_done + share.factors.size(), std::move(*value)};
  if (partial.factors_done < factors) return std::nullopt;
  return std::move(partials_.extract(share.product).mapped().value);
}

}  // namespace pairing::core
