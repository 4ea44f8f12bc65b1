#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/engine/staged_job.h"
#include "core/protocol/statements.h"

namespace pairing::core {

// A call's fixed points of G2. Validating and precomputing them, or finding them in the cache, is a step of its job.
class FixedPoints {
 public:
  FixedPoints(const Context& context, const Codec& codec, std::vector<FixedPoint> points);

  // Its estimates count every point as a miss.
  Step Preparation(std::function<std::optional<Error>()> then);

  // After that step. If there is no error, every point has its prepared form.
  std::optional<Error> FirstError() const;
  Prepared prepared() const { return prepared_; }

 private:
  void PrepareBlock(size_t begin, size_t end);

  const Context& context_;
  const Codec& codec_;
  std::vector<FixedPoint> inputs_;
  std::vector<std::shared_ptr<const KeptPoint>> prepared_;
  std::vector<std::optional<Error>> errors_;
};

}  // namespace pairing::core
