#include <algorithm>
#include <utility>

#include "core/engine/jobs.h"
#include "core/engine/products.h"

namespace pairing::core {
namespace {

template <class T>
class ProductsJob : public JobFor<T>, public Sliceable {
 public:
  double EstimatedSeconds() const override { return products_.EstimatedSeconds(); }
  std::optional<Stage> NextStage() override { return products_.NextStage(); }
  void Run(size_t begin, size_t end, Workload& workload) override { products_.Run(begin, end, workload); }

 protected:
  ProductsJob(const Context& context, Encoding encoding, std::vector<Bytes> fixed_g2, Products::Spoils spoils)
      : products_(context, encoding, std::move(fixed_g2), spoils,
                  [this](size_t product, const Limbs& value) { Receive(product, value); }) {}

  virtual void Receive(size_t product, const Limbs& value) = 0;

  Products products_;
};

// Values of GT: one for each pair if T is a list, else one for their product.
template <class T>
class ValuesJob final : public ProductsJob<T> {
 public:
  // `list` names the pairs in errors. It is empty for a request that has one pair at its top level.
  ValuesJob(const Context& context, PairsInput input, std::string list)
      : ProductsJob<T>(context, input.encoding, std::move(input.fixed_g2), Products::Spoils::kTheCall),
        codec_(context.codec),
        list_(std::move(list)) {
    if constexpr (kOneForEachPair) {
      for (const PointPair& pair : input.pairs) this->products_.Add({&pair, 1});
      values_.resize(input.pairs.size());
    } else {
      this->products_.Add(input.pairs);
    }
  }

  Result<T> TakeResult() override {
    if (std::optional<Error> error = this->products_.FixedPointError()) return *error;
    if (this->products_.faults().empty()) return std::move(values_);
    const Fault& fault = this->products_.faults().begin()->second;
    return list_.empty() ? fault.error : Within(Indexed(list_, fault.position), fault.error);
  }

 private:
  static constexpr bool kOneForEachPair = !std::is_same_v<T, std::string>;

  void Receive(size_t product, const Limbs& value) override {
    if constexpr (kOneForEachPair) {
      values_[product] = codec_.WriteGt(value);
    } else {
      values_ = codec_.WriteGt(value);
    }
  }

  const Codec& codec_;
  std::string list_;
  T values_;
};

// An equation holds if its left side over its right side is 1.
class CheckJob final : public ProductsJob<std::vector<Verdict>> {
 public:
  CheckJob(const Context& context, CheckInput input)
      : ProductsJob(context, input.encoding, std::move(input.fixed_g2), Products::Spoils::kItsProduct),
        verdicts_(input.equations.size()) {
    for (size_t i = 0; i < verdicts_.size(); ++i) {
      const auto& [left, right] = input.equations[i];
      products_.Add(left, right);
      left_sizes_.push_back(left.size());
      if (left.empty() && right.empty()) {
        verdicts_[i].error = {Indexed("equations", i), Reason::kEmpty, "an equation needs at least one pair"};
      }
    }
  }

  Result<std::vector<Verdict>> TakeResult() override {
    if (std::optional<Error> error = products_.FixedPointError()) return *error;
    for (const auto& [i, fault] : products_.faults()) {
      const size_t index = fault.position - products_.FirstPosition(i);
      const std::string pair =
          index < left_sizes_[i] ? Indexed("left", index) : Indexed("right", index - left_sizes_[i]);
      verdicts_[i].error = Within(Indexed("equations", i), Within(pair, fault.error));
    }
    return std::move(verdicts_);
  }

 private:
  void Receive(size_t product, const Limbs& value) override {
    verdicts_[product].valid = value[0] == 1 && std::all_of(value.begin() + 1, value.end(), std::logical_not());
  }

  std::vector<Verdict> verdicts_;
  std::vector<size_t> left_sizes_;
};

class TateJob final : public JobFor<std::string>, public Sliceable {
 public:
  TateJob(const Context& context, const PairInput& input) : context_(context), input_(input) {}

  double EstimatedSeconds() const override {
    const Costs& costs = context_.costs;
    return costs.g1.validate + costs.g2.validate + costs.tate_miller + costs.final_exponentiation;
  }

  std::optional<Stage> NextStage() override {
    if (std::exchange(started_, true)) return std::nullopt;
    return Stage{.seconds_per_unit = EstimatedSeconds()};
  }

  void Run(size_t, size_t, Workload&) override { result_ = Compute(); }
  Result<std::string> TakeResult() override { return std::move(result_); }

 private:
  Result<std::string> Compute() const {
    Point g1(context_.codec, Group::kG1, input_.g1), g2(context_.codec, Group::kG2, input_.g2);
    const std::array points = {&g1, &g2};
    context_.validator.CheckCurve(points);
    context_.validator.CheckSubgroup(points);
    if (g1.error()) return Within("g1", *g1.error());
    if (g2.error()) return Within("g2", *g2.error());
    Limbs value(context_.codec.GtLimbs());
    value[0] = 1;
    if (!g1.is_identity() && !g2.is_identity()) {
      context_.dispatcher.scalar().TateMiller(g1.element().data(), g2.element().data(), value.data());
      context_.dispatcher.FinalExponentiation(std::array{value.data()});
    }
    return context_.codec.WriteGt(value);
  }

  const Context& context_;
  PairInput input_;
  bool started_ = false;
  Result<std::string> result_;
};

}  // namespace

JobPtr<std::string> NewPairJob(const Context& context, const PairInput& input) {
  if (input.variant == Variant::kTate) return std::make_unique<TateJob>(context, input);
  return std::make_unique<ValuesJob<std::string>>(context, PairsInput{input.encoding, {{input.g1, input.g2}}, {}}, "");
}

JobPtr<std::vector<std::string>> NewPairBatchJob(const Context& context, PairsInput input) {
  if (input.pairs.empty()) return RefuseEmpty<std::vector<std::string>>("pairs");
  return std::make_unique<ValuesJob<std::vector<std::string>>>(context, std::move(input), "pairs");
}

JobPtr<std::string> NewPairProductJob(const Context& context, PairsInput input) {
  if (input.pairs.empty()) return RefuseEmpty<std::string>("pairs");
  return std::make_unique<ValuesJob<std::string>>(context, std::move(input), "pairs");
}

JobPtr<std::vector<Verdict>> NewCheckJob(const Context& context, CheckInput input) {
  if (input.equations.empty()) return RefuseEmpty<std::vector<Verdict>>("equations");
  return std::make_unique<CheckJob>(context, std::move(input));
}

}  // namespace pairing::core
