#include "core/batch/costs.h"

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

Costs MeasureCosts(const Dispatcher& dispatcher) {
  const CurveFacts& curve = dispatcher.curve();
  const ScalarArithmetic& scalar = dispatcher.scalar();
  const double bulk = dispatcher.lanes() > 1 ? 0.7 : 1;  // What lanes leave of a task's time, on the safe side.
  std::vector<Limb> value(curve.embedding_degree * curve.modulus.size()), scratch(2 * value.size());
  bool passes = false;
  const Arithmetic::LivePair pair{curve.g1.data(), curve.g2.data(), &passes};
  const Arithmetic::Product product{{&pair, 1}, {}, value.data()};
  const double miller = Seconds([&] { scalar.Miller({&product, 1}, Coordinates::kProjective); });
  const double final_exponentiation = Seconds([&] { scalar.FinalExponentiation({&product.value, 1}); });

  // One addition in a group, which on a curve is about 14 products in its field.
  const auto addition = [&](Group group, const Limb* element) {
    constexpr size_t kTerms = 24;
    const std::vector terms(kTerms, element);
    return Seconds([&] { scalar.Sum(group, terms, scratch.data()); }) / (kTerms + 8);
  };
  const double in_g1 = addition(Group::kG1, curve.g1.data()), in_g2 = addition(Group::kG2, curve.g2.data());
  const double in_gt = addition(Group::kGt, value.data());
  const auto multiply = [&](Group group) {  // In additions: the table, the digits and the doublings.
    const Split split = dispatcher.lattice(group).split;
    return 0.25 * static_cast<double>(split.dimension * (split.bits + 16)) + 0.7 * static_cast<double>(split.bits);
  };

  const bool bw13 = curve.family == "BW13";
  const double bits = curve.bits, g1_root = in_g1 * bits / 10;
  const double g2_root = bw13 ? in_g2 * bits / 10 : g1_root * curve.g2_degree * curve.g2_degree / 2;
  const double g2_cofactor = bw13 ? 11 * bits : curve.order_bits / 2.0;
  const double g1_test = curve.family == "BN" ? in_g1 : in_g1 * curve.order_bits / 3;
  return {
      .groups = {{{bulk * g1_root, bulk * g1_test, bulk * in_g1 * multiply(Group::kG1), bulk * (6 * g1_root + g1_test)},
                  {bulk * g2_root, bulk * miller / 3, bulk * in_g2 * multiply(Group::kG2),
                   bulk * (4 * g2_root + in_g2 * g2_cofactor)},
                  {0, bulk * final_exponentiation / 2, bulk * in_gt * multiply(Group::kGt), 0}}},
      .miller = bulk * miller,
      .final_exponentiation = bulk * final_exponentiation,
      .tate_miller = in_gt * curve.order_bits * (bw13 ? 5 : 2)};
}

}  // namespace pairing::core
