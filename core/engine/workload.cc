#include "core/engine/workload.h"

#include <utility>

namespace pairing::core {
namespace {

void CallAll(const std::vector<Workload::Done>& callbacks) {
  for (const Workload::Done& done : callbacks) {
    if (done) done();
  }
}

}  // namespace

void Workload::Pair(const Share& share, size_t miller_loops) {
  shares_.push_back(share);
  miller_loops_ += miller_loops;
  const bool fills_lanes = shares_.size() % context_.dispatcher.lanes() == 0;
  if (miller_loops_ >= (fills_lanes ? kBlockSize : 2 * kBlockSize)) ComputeShares();
}

void Workload::Validate(Candidate& candidate, bool test_subgroup, Done done) {
  if (test_subgroup) subgroup_tests_.push_back(&candidate);
  // Validation needs little memory, and a mixed block fills its lanes better for being large.
  if (validations_.Add(&candidate, std::move(done)) >= 4 * kBlockSize) ComputeValidations();
}

void Workload::Hash(Group group, const HashTask& task, Done done) {
  if (hashes_[group].Add(task, std::move(done)) >= kBlockSize) ComputeHashes();
}

void Workload::Combine(Group group, const Arithmetic::Combination& task, Done done) {
  combinations_[group].Add(task, std::move(done));
  terms_ += task.terms.size();
  if (terms_ >= kBlockSize) ComputeCombinations();
}

void Workload::Decide(Claim claim, Confidence& confidence, std::function<void(bool)> done) {
  if (claims_[&confidence].Add(claim, std::move(done)) >= Confidence::kLargestBlock) ComputeClaims(confidence);
}

void Workload::Flush() {
  if (!shares_.empty()) ComputeShares();
  if (!validations_.tasks.empty()) ComputeValidations();
  ComputeHashes();
  ComputeCombinations();
  while (!claims_.empty()) ComputeClaims(*claims_.begin()->first);
}

void Workload::ComputeShares() {
  core::ComputeShares(context_, std::exchange(shares_, {}));
  miller_loops_ = 0;
}

void Workload::ComputeValidations() {
  const Queue<Candidate*> queue = std::exchange(validations_, {});
  context_.validator.CheckCurve(queue.tasks);
  context_.validator.CheckSubgroup(std::exchange(subgroup_tests_, {}));
  CallAll(queue.done);
}

void Workload::ComputeHashes() {
  for (const auto& [group, queue] : std::exchange(hashes_, {})) {
    HashToGroup(context_.dispatcher, context_.field, group, queue.tasks);
    CallAll(queue.done);
  }
}

void Workload::ComputeCombinations() {
  terms_ = 0;
  for (const auto& [group, queue] : std::exchange(combinations_, {})) {
    context_.dispatcher.Combine(group, queue.tasks, context_.dispatcher.lattice(group).split);
    CallAll(queue.done);
  }
}

void Workload::ComputeClaims(Confidence& confidence) {
  const auto queue = std::move(claims_.extract(&confidence).mapped());
  const std::vector<bool> holds = core::Decide(context_.dispatcher, context_.scalars, queue.tasks, confidence);
  for (size_t i = 0; i < holds.size(); ++i) queue.done[i](holds[i]);
}

}  // namespace pairing::core
