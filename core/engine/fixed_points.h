#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/engine/context.h"
#include "core/engine/job.h"

namespace pairing::core {

// The Miller loop's lines for a validated point of G2, or none for the identity. Wiped when destroyed.
struct PreparedPoint {
  Limbs lines;

  ~PreparedPoint();
};

// A call's fixed_g2 points. Preparing them, or finding them in the cache, is the first stage of its job.
class FixedPoints {
 public:
  FixedPoints(const Context& context, Encoding encoding, std::vector<Bytes> points);

  size_t size() const { return inputs_.size(); }
  // Counts every point as a miss.
  Stage stage() const;
  // Disjoint ranges may run at once.
  void Prepare(size_t begin, size_t end);

  // After the stage.
  std::optional<Error> FirstError() const;
  const PreparedPoint& operator[](size_t i) const { return *prepared_[i]; }

 private:
  void PrepareBlock(size_t begin, size_t end);

  const Context& context_;
  Encoding encoding_;
  std::vector<Bytes> inputs_;
  std::vector<std::shared_ptr<const PreparedPoint>> prepared_;
  std::vector<std::optional<Error>> errors_;
};

}  // namespace pairing::core
