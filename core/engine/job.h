#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "core/encoding/error.h"

namespace pairing::core {

// Units of work that do not depend on one another. Any split of [0, units) into slices gives the same result.
struct Stage {
  size_t units = 1;             // At least 1.
  double seconds_per_unit = 0;  // An estimate of CPU time, for units that run in bulk.
  size_t grain = 1;             // Units cost least in slices that hold a multiple of this many.
};

// The work of one call, as a series of stages. The owner calls NextStage, passes each unit of that stage to
// Engine::Run exactly once, and repeats until no stage is left. Slices of one stage may run on several threads at
// once; NextStage must not overlap them. A job may be destroyed whenever none of its slices is running.
//
// A job refers to the bytes of its input, which must outlive it.
class Job {
 public:
  virtual ~Job() = default;

  // The CPU time of all stages together, known before any arithmetic.
  virtual double EstimatedSeconds() const = 0;

  // The memory that it may come to hold, beyond its input's bytes and its result.
  virtual size_t EstimatedBytes() const { return 0; }

  // Does no arithmetic to speak of. A job whose input is refused on sight has no stage.
  virtual std::optional<Stage> NextStage() = 0;
};

template <class T>
class JobFor : public Job {
 public:
  // Call once, after NextStage has returned nothing. An error names the first bad field.
  virtual Result<T> TakeResult() = 0;
};

template <class T>
using JobPtr = std::unique_ptr<JobFor<T>>;

// Units [begin, end) of a job's current stage.
struct Slice {
  Job* job;
  size_t begin;
  size_t end;
};

}  // namespace pairing::core
