#include "core/engine/workload.h"

#include <algorithm>
#include <deque>
#include <string>

namespace pairing::core {
namespace {

std::optional<Fault> FaultIn(size_t position, const char* field, const std::optional<Error>& error) {
  if (!error) return std::nullopt;
  return Fault{position, {field, error->reason, error->detail}};
}

// A share on its way from bytes to a Miller value.
class ShareInProgress {
 public:
  ShareInProgress(const Context& context, const Share& share) : context_(context), share_(share) {
    pairs_.reserve(share.factors.size());
    for (const Factor& factor : share.factors) {
      pairs_.push_back({factor, Point(context.codec, Group::kG1, factor.pair.g1), std::nullopt});
      if (const Bytes* g2 = std::get_if<Bytes>(&factor.pair.g2))
        pairs_.back().g2.emplace(context.codec, Group::kG2, *g2);
    }
  }

  void ListPoints(std::vector<Point*>& g1, std::vector<Point*>& g2) {
    for (Pair& pair : pairs_) {
      g1.push_back(&pair.g1);
      if (pair.g2) g2.push_back(&*pair.g2);
    }
  }

  // With G1 validated and G2 on its curve. A Miller loop vouches only for a Q that it runs on, so the others go to
  // `unvouched`: one beside an identity, and all those of a share that is already refused.
  void Plan(std::vector<Arithmetic::Product>& products, std::vector<Point*>& unvouched) {
    const bool refused = FirstFault().has_value();
    std::vector<const Limb*> on_same_point;
    for (size_t i = 0; i < pairs_.size(); ++i) {
      Pair& pair = pairs_[i];
      if (pair.g2 && (refused || pair.g1.is_identity())) unvouched.push_back(&*pair.g2);
      if (refused) continue;
      const std::span<Limb> g1 = pair.g1.element();
      if (pair.factor.inverted) context_.codec.Negate(g1);
      if (pair.g2) {
        pair.in_loop = !pair.g1.is_identity() && !pair.g2->is_identity();
        if (pair.in_loop) live_.push_back({g1.data(), pair.g2->curve_point(), &pair.in_g2});
        continue;
      }
      if (!pair.g1.is_identity()) on_same_point.push_back(g1.data());
      if (i + 1 == pairs_.size() || pairs_[i + 1].g2 || pairs_[i + 1].fixed_index() != pair.fixed_index()) {
        Collapse(on_same_point, (*share_.fixed)[pair.fixed_index()]);
        on_same_point.clear();
      }
    }
    value_.resize(context_.codec.GtLimbs());
    value_[0] = 1;
    if (!live_.empty() || !prepared_.empty()) products.push_back({live_, prepared_, value_.data()});
  }

  std::optional<Limbs> Deliver() {
    for (Pair& pair : pairs_) {
      if (pair.in_loop) pair.g2->Conclude(pair.in_g2);
    }
    if (std::optional<Fault> fault = FirstFault()) return share_.owner->Merge(share_, *std::move(fault));
    return share_.owner->Merge(share_, std::move(value_));
  }

 private:
  struct Pair {
    const Factor& factor;
    Point g1;
    std::optional<Point> g2;  // Unless it is fixed.
    bool in_loop = false, in_g2 = false;

    uint32_t fixed_index() const { return std::get<uint32_t>(factor.pair.g2); }
  };

  // The product of e(P, Q) over one Q is e(the sum of P, Q).
  void Collapse(std::span<const Limb* const> g1, const PreparedPoint& g2) {
    if (g1.empty() || g2.lines.empty()) return;
    if (g1.size() > 1) {
      sums_.emplace_back(context_.codec.PointLimbs(Group::kG1));
      context_.dispatcher.scalar().SumInG1(g1, sums_.back().data());
    }
    prepared_.push_back({g1.size() > 1 ? sums_.back().data() : g1[0], g2.lines.data()});
  }

  std::optional<Fault> FirstFault() const {
    std::optional<Fault> first;
    for (const Pair& pair : pairs_) {
      const size_t position = pair.factor.position;
      KeepFirst(first, FaultIn(position, "g1", pair.g1.error()));
      if (pair.g2) {
        KeepFirst(first, FaultIn(position, "g2", pair.g2->error()));
      } else if (pair.fixed_index() >= share_.fixed->size()) {
        const std::string detail = "the index is " + std::to_string(pair.fixed_index()) + ", but fixed_g2 has " +
                                   std::to_string(share_.fixed->size()) + " points, counted from 0";
        KeepFirst(first, Fault{position, {"fixed_g2_index", Reason::kBadIndex, detail}});
      }
    }
    return first;
  }

  const Context& context_;
  const Share& share_;
  std::vector<Pair> pairs_;
  std::vector<Limbs> sums_;
  std::vector<Arithmetic::LivePair> live_;
  std::vector<Arithmetic::PreparedPair> prepared_;
  Limbs value_;
};

}  // namespace

void Workload::Add(const Share& share, size_t miller_loops) {
  shares_.push_back(share);
  miller_loops_ += miller_loops;
  if (miller_loops_ >= kBlockSize &&
      (shares_.size() % context_.dispatcher.lanes() == 0 || miller_loops_ >= 2 * kBlockSize)) {
    ComputeShares();
  }
}

void Workload::Add(const Scaling& scaling) {
  scalings_.push_back(scaling);
  if (scalings_.size() >= kBlockSize) ComputeScalings();
}

void Workload::Flush() {
  if (!shares_.empty()) ComputeShares();
  if (!scalings_.empty()) ComputeScalings();
}

void Workload::ComputeShares() {
  std::deque<ShareInProgress> shares;
  std::vector<Point*> g1, g2;
  for (const Share& share : shares_) shares.emplace_back(context_, share).ListPoints(g1, g2);
  context_.validator.CheckCurve(g1);
  context_.validator.CheckSubgroup(g1);
  context_.validator.CheckCurve(g2);

  std::vector<Arithmetic::Product> products;
  std::vector<Point*> unvouched;
  for (ShareInProgress& share : shares) share.Plan(products, unvouched);
  context_.validator.CheckSubgroup(unvouched);
  context_.dispatcher.Miller(products);

  std::vector<std::optional<Limbs>> wholes;
  std::vector<Limb*> values;
  for (ShareInProgress& share : shares) wholes.push_back(share.Deliver());
  for (std::optional<Limbs>& whole : wholes) {
    if (whole) values.push_back(whole->data());
  }
  context_.dispatcher.FinalExponentiation(values);
  for (size_t i = 0; i < shares_.size(); ++i) {
    if (wholes[i]) shares_[i].owner->Complete(shares_[i].product, *wholes[i]);
  }
  shares_.clear();
  miller_loops_ = 0;
}

void Workload::ComputeScalings() {
  std::deque<Point> elements;
  std::vector<Point*> points;
  std::vector<Result<Limbs>> scalars;
  for (const Scaling& scaling : scalings_) {
    points.push_back(&elements.emplace_back(context_.codec, scaling.group, scaling.term.element));
    scalars.push_back(context_.codec.ParseScalar(scaling.term.scalar));
  }
  context_.validator.CheckCurve(points);
  context_.validator.CheckSubgroup(points);

  std::vector<Limbs> results(scalings_.size());
  for (const Group group : {Group::kG1, Group::kG2}) {
    std::vector<Arithmetic::Multiplication> tasks;
    for (size_t i = 0; i < scalings_.size(); ++i) {
      const Limbs* scalar = std::get_if<Limbs>(&scalars[i]);
      if (scalings_[i].group != group || elements[i].error() || scalar == nullptr) continue;
      results[i].resize(context_.codec.PointLimbs(group));
      tasks.push_back({elements[i].element().data(), scalar->data(), results[i].data()});
    }
    context_.dispatcher.Multiply(group, tasks, context_.curve.order_bits);
  }

  for (size_t i = 0; i < scalings_.size(); ++i) {
    const size_t position = scalings_[i].position;
    std::optional<Fault> fault = FaultIn(position, "element", elements[i].error());
    if (const Error* error = std::get_if<Error>(&scalars[i])) KeepFirst(fault, FaultIn(position, "scalar", *error));
    fault ? scalings_[i].owner->Complete(position, *std::move(fault))
          : scalings_[i].owner->Complete(position, std::move(results[i]));
  }
  scalings_.clear();
}

}  // namespace pairing::core
