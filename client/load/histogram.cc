#include "client/load/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pairing::client::load {

void Histogram::Add(Microseconds latency) {
  const auto bucket = static_cast<size_t>(std::log2(std::max(latency.count(), 1.0)) * kBucketsPerOctave);
  ++buckets_[std::min(bucket, buckets_.size() - 1)];
  ++count_;
  sum_ += latency;
  max_ = std::max(max_, latency);
}

Microseconds Histogram::Quantile(double share) const {
  const double rank = share * static_cast<double>(count_);
  uint64_t seen = 0;
  for (size_t i = 0; i < buckets_.size(); ++i) {
    seen += buckets_[i];
    if (seen > 0 && static_cast<double>(seen) >= rank) {
      return std::min(max_, Microseconds(std::exp2(static_cast<double>(i + 1) / kBucketsPerOctave)));
    }
  }
  return max_;
}

std::vector<Histogram::Bin> Histogram::Octaves() const {
  std::vector<Bin> bins;
  uint64_t seen = 0;
  for (int octave = 0; seen < count_; ++octave) {
    const auto first = buckets_.begin() + octave * kBucketsPerOctave;
    const uint64_t count = std::accumulate(first, first + kBucketsPerOctave, uint64_t{0});
    seen += count;
    if (seen > 0) bins.push_back({Microseconds(std::exp2(octave + 1)), count});
  }
  return bins;
}

}  // namespace pairing::client::load
