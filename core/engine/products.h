#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/engine/job.h"
#include "core/engine/workload.h"

namespace pairing::core {

// The work behind Pair, PairBatch, PairProduct and Check: a list of products of pairings. Its first stage prepares the
// fixed points, if there are any. In the second, a unit is a short product or a piece of a long one, and whichever
// slice brings a product's last piece also does its final exponentiation.
class Products : public Sliceable, Share::Owner {
 public:
  // What a malformed pair spoils.
  enum class Spoils { kTheCall, kItsProduct };

  // Receives each product's value in GT. It may run on several threads at once, for different products.
  using Receiver = std::function<void(size_t product, const Limbs& value)>;

  Products(const Context& context, Encoding encoding, std::vector<Bytes> fixed_g2, Spoils spoils, Receiver receiver);
  virtual ~Products() = default;

  // Adds the product over `pairs` divided by the product over `divisors`, ahead of the first stage. Positions count
  // through all pairs in the order added. An empty product is never received.
  void Add(std::span<const PointPair> pairs, std::span<const PointPair> divisors = {});

  double EstimatedSeconds() const;
  std::optional<Stage> NextStage();
  void Run(size_t begin, size_t end, Workload& workload) override;

  // After the last stage.
  std::optional<Error> FixedPointError() const { return fixed_.FirstError(); }
  // By product. Where a fault spoils the call, only the first is sure to be here.
  const std::map<size_t, Fault>& faults() const { return faults_; }
  size_t FirstPosition(size_t product) const { return starts_[product]; }

 private:
  enum class Phase { kNotStarted, kFixedPoints, kPairs, kDone };
  struct Unit {
    uint32_t product, begin, miller_loops;
  };
  struct Partial {
    size_t factors_done = 0;
    Limbs value;
  };

  void CutIntoUnits(uint32_t product);
  size_t StartOfUnit(size_t unit) const { return unit < units_.size() ? units_[unit].begin : factors_.size(); }
  bool IsMoot(std::span<const Factor> factors);

  std::optional<Limbs> Merge(const Share& share, std::variant<Limbs, Fault> outcome) override;
  void Complete(size_t product, const Limbs& value) override { receiver_(product, value); }

  const Context& context_;
  const Spoils spoils_;
  const Receiver receiver_;
  FixedPoints fixed_;
  std::vector<Factor> factors_;
  std::vector<uint32_t> starts_ = {0};  // Of each product's factors, and then their end.
  std::vector<Unit> units_;
  double pair_seconds_ = 0;
  Phase phase_ = Phase::kNotStarted;

  std::mutex mutex_;
  std::map<size_t, Partial> partials_;
  std::map<size_t, Fault> faults_;
};

}  // namespace pairing::core
