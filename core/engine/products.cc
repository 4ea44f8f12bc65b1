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

Products::Products(const Context& context, const Codec& codec, const PairsInput& input, size_t pairs_each,
                   Receiver receiver)
    : context_(context),
      codec_(codec),
      pairs_each_(pairs_each),
      receiver_(std::move(receiver)),
      fixed_(context, codec, input.fixed_g2) {
  factors_.reserve(input.pairs.size());
  for (const PointPair& pair : input.pairs) factors_.push_back({pair, static_cast<uint32_t>(factors_.size())});
  for (size_t begin = 0; begin < factors_.size(); begin += pairs_each) {
    std::ranges::sort(std::span(factors_).subspan(begin, pairs_each), {}, SortKey);
  }
}

Step Products::PrepareFixedPoints() {
  const auto first_error = [this]() -> std::optional<Error> {
    for (size_t i = 0; i < fixed_.errors().size(); ++i) {
      if (const std::optional<Error>& error = fixed_.errors()[i]) return Within(Indexed("fixed_g2", i), *error);
    }
    return std::nullopt;
  };
  return {fixed_.stage(), [this](size_t begin, size_t end, Workload&) { fixed_.Prepare(begin, end); }, first_error, 0,
          fixed_.bytes()};
}

Step Products::Multiply(std::string list) {
  const double seconds = CutIntoUnits();
  return {{units_.size(), seconds / static_cast<double>(units_.size()), context_.dispatcher.lanes()},
          std::bind_front(&Products::Run, this),
          [this, list = std::move(list)] { return fault_.In(list); }};
}

// Returns their cost.
double Products::CutIntoUnits() {
  const Costs& costs = context_.costs;
  const auto decompression = [&](Group group, Bytes point) {
    return point.size() == codec_.BytesOf(group, true) ? costs.of(group).decompress : 0;
  };
  double seconds = 0;
  uint32_t in_this_loop = 0;
  for (uint32_t i = 0; i < factors_.size(); ++i) {
    const Bytes* g2 = std::get_if<Bytes>(&factors_[i].pair.g2);
    seconds += costs.of(Group::kG1).validate + decompression(Group::kG1, factors_[i].pair.g1);
    if (g2 != nullptr) seconds += decompression(Group::kG2, *g2);

    const bool first = i % pairs_each_ == 0;
    const bool collapses = !first && g2 == nullptr && SortKey(factors_[i]) == SortKey(factors_[i - 1]);
    if (collapses && ++in_this_loop < kFixedPairsPerLoop) continue;
    in_this_loop = 0;
    if (first || units_.back().miller_loops == kLoopsPerUnit) units_.push_back({i, 0});
    if (!collapses || units_.back().miller_loops == 0) seconds += costs.miller;
    if (first) seconds += costs.final_exponentiation;
    ++units_.back().miller_loops;
  }
  return seconds;
}

void Products::Run(size_t begin, size_t end, Workload& workload) {
  while (begin < end) {
    const size_t first = units_[begin].begin, product = first / pairs_each_;
    size_t miller_loops = 0;
    for (; begin < end && units_[begin].begin / pairs_each_ == product && miller_loops < Workload::kBlockSize;
         ++begin) {
      miller_loops += units_[begin].miller_loops;
    }
    const size_t last = begin < units_.size() ? units_[begin].begin : factors_.size();
    const std::span factors = std::span(factors_).subspan(first, last - first);
    if (fault_.Precedes(std::ranges::min(factors, {}, &Factor::position).position)) continue;
    workload.Pair({this, product, factors}, miller_loops);
  }
}

std::optional<Limbs> Products::Merge(const Share& share, Limbs value) {
  if (share.factors.size() == pairs_each_) return value;
  const std::lock_guard lock(mutex_);
  Partial& partial = partials_[share.product];
  if (partial.factors_done > 0) {
    context_.dispatcher.scalar().Sum(Group::kGt, std::array<const Limb*, 2>{value.data(), partial.value.data()},
                                     value.data());
  }
  partial = {partial.factors_done + share.factors.size(), std::move(value)};
  if (partial.factors_done < pairs_each_) return std::nullopt;
  return std::move(partials_.extract(share.product).mapped().value);
}

}  // namespace pairing::core
