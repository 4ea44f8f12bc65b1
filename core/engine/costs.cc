#include "core/engine/costs.h"

#include <algorithm>
#include <ctime>
#include <vector>

namespace pairing::core {
namespace {

// The thread's own clock does not count time that other threads took. The first run warms the caches.
template <class Operation>
double Seconds(Operation operation) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  operation();
  const double middle = now();
  operation();
  constexpr double kLeast = 1e-6;  // For a coarse clock.
  return std::max(kLeast, std::min(middle - start, now() - middle));
}

}  // namespace

Costs MeasureCosts(const CurveFacts& curve, const Dispatcher& dispatcher) {
  const Arithmetic& scalar = dispatcher.scalar();
  const double bulk = dispatcher.lanes() > 1 ? 0.6 : 1;  // What lanes leave of a task's time, on the safe side.
  bool passes = false;

  const auto of_group = [&](Group group, std::span<const Limb> generator) -> Costs::OfGroup {
    constexpr int kSampleBits = 32;
    constexpr double kSetUpBits = 12;  // A multiplication's table costs about as much as this many bits.
    std::vector<Limb> point(generator.begin(), generator.end());
    const Arithmetic::PointTest test{point.data(), &passes};
    const Arithmetic::Multiplication multiplication{generator.data(), curve.order.data(), point.data()};
    const double decompress = Seconds([&] { scalar.SolveForY(group, {&test, 1}); });
    const double validate = Seconds([&] {
      scalar.TestOnCurve(group, {&test, 1});
      scalar.TestInSubgroup(group, {&test, 1});
    });
    const double sample = Seconds([&] { scalar.Multiply(group, {&multiplication, 1}, kSampleBits); });
    return {bulk * decompress, bulk * validate,
            bulk * sample * (curve.order_bits + kSetUpBits) / (kSampleBits + kSetUpBits)};
  };

  std::vector<Limb> value(curve.embedding_degree * curve.modulus.size());
  const Arithmetic::LivePair pair{curve.g1.data(), curve.g2.data(), &passes};
  const Arithmetic::Product product{{&pair, 1}, {}, value.data()};
  return {.g1 = of_group(Group::kG1, curve.g1),
          .g2 = of_group(Group::kG2, curve.g2),
          .miller = bulk * Seconds([&] { scalar.Miller({&product, 1}, Coordinates::kProjective); }),
          .final_exponentiation = bulk * Seconds([&] { scalar.FinalExponentiation({&product.value, 1}); }),
          .tate_miller = Seconds([&] { scalar.TateMiller(pair.g1, pair.g2, product.value); })};
}

}  // namespace pairing::core
