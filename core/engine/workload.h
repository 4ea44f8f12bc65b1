#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/engine/context.h"
#include "core/engine/fixed_points.h"
#include "core/engine/inputs.h"

namespace pairing::core {

// One pairing of a product.
struct Factor {
  PointPair pair;
  uint32_t position;  // In the request, counted through all its lists of pairs.
  bool inverted;
};

// The first bad pair or term of some. The error's field is relative to it, such as "g2".
struct Fault {
  size_t position;
  Error error;
};

// Keeps the one that comes first in the request.
inline void KeepFirst(std::optional<Fault>& kept, std::optional<Fault> other) {
  if (other && (!kept || other->position < kept->position)) kept = std::move(other);
}

// A run of one product's factors. Those on a fixed point come sorted by its index.
struct Share {
  class Owner {
   public:
    // Takes the share's Miller value, or its fault. Returns the whole product's value if that is now known.
    virtual std::optional<Limbs> Merge(const Share& share, std::variant<Limbs, Fault> outcome) = 0;
    // Takes that value after the final exponentiation.
    virtual void Complete(size_t product, const Limbs& value) = 0;

   protected:
    ~Owner() = default;
  };

  Owner* owner;
  size_t product;
  std::span<const Factor> factors;
  const FixedPoints* fixed;
};

struct Scaling {
  class Owner {
   public:
    virtual void Complete(size_t position, std::variant<Limbs, Fault> outcome) = 0;

   protected:
    ~Owner() = default;
  };

  Owner* owner;
  size_t position;
  Group group;
  Term term;
};

// Gathers pieces of any jobs, and computes them together in blocks that fit the CPU's cache.
class Workload {
 public:
  // A block has about this many Miller loops. A share should have no more.
  static constexpr size_t kBlockSize = 64;

  explicit Workload(const Context& context) : context_(context) {}

  // These may compute a block, and call its owners.
  void Add(const Share& share, size_t miller_loops);
  void Add(const Scaling& scaling);
  // Computes all that is left.
  void Flush();

 private:
  void ComputeShares();
  void ComputeScalings();

  const Context& context_;
  std::vector<Share> shares_;
  size_t miller_loops_ = 0;
  std::vector<Scaling> scalings_;
};

// What the engine needs of its jobs.
class Sliceable {
 public:
  // Does these units of the current stage, or adds them to the workload.
  virtual void Run(size_t begin, size_t end, Workload& workload) = 0;

 protected:
  ~Sliceable() = default;
};

}  // namespace pairing::core
