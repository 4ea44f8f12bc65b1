#include <mutex>
#include <utility>

#include "core/engine/jobs.h"
#include "core/engine/workload.h"

namespace pairing::core {
namespace {

class MultiplyJob final : public JobFor<std::vector<std::string>>, public Sliceable, Scaling::Owner {
 public:
  MultiplyJob(const Context& context, MultiplyInput input)
      : context_(context), input_(std::move(input)), elements_(input_.terms.size()) {}

  double EstimatedSeconds() const override { return SecondsPerTerm() * static_cast<double>(elements_.size()); }

  std::optional<Stage> NextStage() override {
    if (std::exchange(started_, true)) return std::nullopt;
    return Stage{elements_.size(), SecondsPerTerm(), context_.dispatcher.lanes()};
  }

  void Run(size_t begin, size_t end, Workload& workload) override {
    for (size_t i = begin; i < end && !IsMoot(i); ++i) workload.Add({this, i, input_.group, input_.terms[i]});
  }

  Result<std::vector<std::string>> TakeResult() override {
    if (fault_) return Within(Indexed("terms", fault_->position), fault_->error);
    return std::move(elements_);
  }

 private:
  double SecondsPerTerm() const {
    const Costs::OfGroup& costs = context_.costs.of(input_.group);
    return costs.decompress + costs.validate + costs.multiply;
  }

  bool IsMoot(size_t position) {
    const std::lock_guard lock(mutex_);
    return fault_ && fault_->position < position;
  }

  void Complete(size_t position, std::variant<Limbs, Fault> outcome) override {
    if (const Limbs* point = std::get_if<Limbs>(&outcome)) {
      elements_[position] = context_.codec.WritePoint(*point, input_.compressed);
      return;
    }
    const std::lock_guard lock(mutex_);
    KeepFirst(fault_, std::get<Fault>(std::move(outcome)));
  }

  const Context& context_;
  const MultiplyInput input_;
  bool started_ = false;
  std::vector<std::string> elements_;
  std::mutex mutex_;
  std::optional<Fault> fault_;
};

}  // namespace

JobPtr<std::vector<std::string>> NewMultiplyJob(const Context& context, MultiplyInput input) {
  if (input.terms.empty()) return RefuseEmpty<std::vector<std::string>>("terms");
  return std::make_unique<MultiplyJob>(context, std::move(input));
}

}  // namespace pairing::core
