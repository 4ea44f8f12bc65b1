#pragma once

#include <string>
#include <vector>

#include "core/engine/context.h"
#include "core/engine/inputs.h"
#include "core/engine/job.h"

// The job behind each method of Engine. One that has a stage is also a Sliceable.
namespace pairing::core {

JobPtr<std::string> NewPairJob(const Context& context, const PairInput& input);
JobPtr<std::vector<std::string>> NewPairBatchJob(const Context& context, PairsInput input);
JobPtr<std::string> NewPairProductJob(const Context& context, PairsInput input);
JobPtr<std::vector<Verdict>> NewCheckJob(const Context& context, CheckInput input);
JobPtr<std::vector<std::string>> NewMultiplyJob(const Context& context, MultiplyInput input);

// "pairs[3]"
inline std::string Indexed(const std::string& list, size_t index) { return list + "[" + std::to_string(index) + "]"; }

// Puts `prefix` before the error's field.
inline Error Within(const std::string& prefix, Error error) {
  error.field = error.field.empty() ? prefix : prefix + "." + error.field;
  return error;
}

// A job that is refused on sight.
template <class T>
class RefusedJob final : public JobFor<T> {
 public:
  explicit RefusedJob(Error error) : error_(std::move(error)) {}

  double EstimatedSeconds() const override { return 0; }
  std::optional<Stage> NextStage() override { return std::nullopt; }
  Result<T> TakeResult() override { return error_; }

 private:
  Error error_;
};

template <class T>
JobPtr<T> RefuseEmpty(std::string field) {
  return std::make_unique<RefusedJob<T>>(Error{std::move(field), Reason::kEmpty, "the list needs at least one entry"});
}

}  // namespace pairing::core
