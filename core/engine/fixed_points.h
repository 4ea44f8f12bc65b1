#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/engine/context.h"
#include "core/engine/job.h"

namespace pairing::core {

// A call's fixed points of G2. Validating and precomputing them, or finding them in the cache, is a stage of its job.
class FixedPoints {
 public:
  FixedPoints(const Context& context, const Codec& codec, std::vector<Bytes> points);

  // Counts every point as a miss.
  Stage stage() const;
  size_t bytes() const;
  // Disjoint ranges may run at once.
  void Prepare(size_t begin, size_t end);

  // After the stage. A point has either an error, with an empty field, or its prepared form.
  std::span<const std::optional<Error>> errors() const { return errors_; }
  std::span<const std::shared_ptr<const KeptPoint>> prepared() const { return prepared_; }

 private:
  void PrepareBlock(size_t begin, size_t end);

  const Context& context_;
  const Codec& codec_;
  std::vector<Bytes> inputs_;
  std::vector<std::shared_ptr<const KeptPoint>> prepared_;
  std::vector<std::optional<Error>> errors_;
};

}  // namespace pairing::core
