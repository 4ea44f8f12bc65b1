#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <vector>

namespace pairing::client::load {

using Microseconds = std::chrono::duration<double, std::micro>;

// Latencies from 1 µs to over an hour in fixed memory. Bucket i ends at 2^((i + 1) / 64) µs, so a quantile is at most
// 1.1% too high.
class Histogram {
 public:
  struct Bin {
    Microseconds below;
    uint64_t count;
  };

  void Add(Microseconds latency);

  uint64_t count() const { return count_; }
  Microseconds max() const { return max_; }
  // These two need a count above zero.
  Microseconds Mean() const { return sum_ / static_cast<double>(count_); }
  Microseconds Quantile(double share) const;
  // One bin for each power of two, from the fastest call's to the slowest's.
  std::vector<Bin> Octaves() const;

 private:
  static constexpr int kOctaves = 32;
  static constexpr int kBucketsPerOctave = 64;

  std::array<uint64_t, kOctaves * kBucketsPerOctave> buckets_{};
  uint64_t count_ = 0;
  Microseconds sum_{0};
  Microseconds max_{0};
};

}  // namespace pairing::client::load
