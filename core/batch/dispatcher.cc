#include "core/batch/dispatcher.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "core/encoding/codec.h"

namespace pairing::core {

using Combination = Arithmetic::Combination;
using Product = Arithmetic::Product;

namespace {

// The cost of a product of pairings, or a sum of multiples, where one term alone costs 1. A third of that is squarings
// or doublings, which the terms share.
double SharedCost(size_t terms) { return terms == 0 ? 0 : (1 + 2 * static_cast<double>(terms)) / 3; }
constexpr double kCostOfJoining = 0.1;

}  // namespace

size_t Dispatcher::CountForLanes(size_t tasks) const {
  const size_t left_over = tasks % lanes();
  return static_cast<double>(left_over) > curve_.row_cost ? tasks : tasks - left_over;
}

// Tasks that cannot fill a row between them go in a padded row, or whole to the scalar kernel, or each over all the
// lanes: whichever costs least. Spread, a task has `each_lane` terms in a lane, and `rest` for the scalar kernel.
size_t Dispatcher::CountToKeepWhole(size_t tasks, size_t each_lane, size_t rest) const {
  const auto left_over = static_cast<double>(tasks % lanes());
  const double whole = std::min(left_over, curve_.row_cost) * SharedCost(each_lane * lanes() + rest);
  const double spread = left_over * (curve_.row_cost * SharedCost(each_lane) + SharedCost(rest) + kCostOfJoining);
  return spread < whole ? tasks - tasks % lanes() : tasks;
}

template <class Task, class Run>
void Dispatcher::Route(std::span<const Task> tasks, Run run) const {
  const size_t count = CountForLanes(tasks.size());
  if (count > 0) run(wide_, tasks.first(count));
  if (count < tasks.size()) run(scalar_, tasks.subspan(count));
}

void Dispatcher::TestOnCurve(Group group, std::span<const Arithmetic::PointTest> tasks) const {
  Route(tasks, [&](const Arithmetic& on, auto some) { on.TestOnCurve(group, some); });
}

void Dispatcher::SolveForY(Group group, std::span<const Arithmetic::PointTest> tasks) const {
  Route(tasks, [&](const Arithmetic& on, auto some) { on.SolveForY(group, some); });
}

void Dispatcher::TestInSubgroup(Group group, std::span<const Arithmetic::PointTest> tasks) const {
  Route(tasks, [&](const Arithmetic& on, auto some) { on.TestInSubgroup(group, some); });
}

// A combination is also cut into parts if it is too long for its tables to fit the cache.
void Dispatcher::Combine(Group group, std::span<const Combination> tasks, Split split) const {
  const size_t longest = group == Group::kG1 ? 16 : 8;
  std::map<size_t, size_t> whole_by_length;
  for (const Combination& task : tasks) ++whole_by_length[task.terms.size()];
  for (auto& [length, count] : whole_by_length) {
    count = length > longest ? 0 : CountToKeepWhole(count, length / lanes(), length % lanes());
  }

  std::map<size_t, std::vector<Combination>> by_length;
  std::deque<Limbs> partial_sums;
  std::vector<std::pair<std::vector<const Limb*>, Limb*>> to_sum;
  for (const Combination& task : tasks) {
    if (size_t& whole = whole_by_length[task.terms.size()]; whole > 0) {
      --whole;
      by_length[task.terms.size()].push_back(task);
      continue;
    }
    to_sum.emplace_back(std::vector<const Limb*>(), task.out);
    for (std::span rest = task.terms; !rest.empty();) {
      const size_t length = rest.size() < lanes() ? rest.size() : std::min(rest.size() / lanes(), longest);
      for (size_t lane = 0; lane < lanes() && !rest.empty(); ++lane, rest = rest.subspan(length)) {
        Limb* out = partial_sums.emplace_back(Codec(curve_).LimbsOf(group)).data();
        by_length[length].push_back({rest.first(length), out});
        to_sum.back().first.push_back(out);
      }
    }
  }
  for (const auto& [length, alike] : by_length) {
    Route(std::span(alike), [&](const Arithmetic& on, auto some) { on.Combine(group, some, split); });
  }
  for (const auto& [parts, out] : to_sum) scalar_.Sum(group, parts, out);
}

void Dispatcher::MapToCurve(Group group, std::span<Limb* const> tasks) const {
  Route(tasks, [&](const Arithmetic& on, auto some) { on.MapToCurve(group, some); });
}

void Dispatcher::MapToGroup(Group group, std::span<Limb* const> tasks) const {
  Route(tasks, [&](const Arithmetic& on, auto some) { on.MapToGroup(group, some); });
}

void Dispatcher::Prepare(std::span<const Arithmetic::Preparation> tasks) const {
  Route(tasks, [](const Arithmetic& on, auto some) { on.Prepare(some); });
}

void Dispatcher::FinalExponentiation(std::span<Limb* const> values) const {
  Route(values, [](const Arithmetic& on, auto some) { on.FinalExponentiation(some); });
}

void Dispatcher::Miller(std::span<const Product> tasks) const {
  std::map<std::pair<size_t, size_t>, std::vector<Product>> by_shape;
  for (const Product& task : tasks) by_shape[{task.live.size(), task.prepared.size()}].push_back(task);
  for (const auto& [shape, alike] : by_shape) {
    const auto [live, prepared] = shape;
    const size_t together =
        CountToKeepWhole(alike.size(), live / lanes() + prepared / lanes(), live % lanes() + prepared % lanes());
    MillerAlike(std::span(alike).first(together));
    for (const Product& task : std::span(alike).subspan(together)) SpreadOverLanes(task);
  }
}

void Dispatcher::MillerAlike(std::span<const Product> tasks) const {
  Route(tasks, [&](const Arithmetic& on, std::span<const Product> some) {
    const size_t affine_from = on.lanes() > 1 ? curve_.lanes_affine_from : curve_.scalar_affine_from;
    const bool affine = some.size() * some[0].live.size() >= affine_from;
    on.Miller(some, forced_.value_or(affine ? Coordinates::kAffine : Coordinates::kProjective));
  });
}

// One accumulator to a lane, and a scalar one for the pairs that are left over.
void Dispatcher::SpreadOverLanes(const Product& task) const {
  const size_t live_each = task.live.size() / lanes(), prepared_each = task.prepared.size() / lanes();
  std::vector<Product> parts;
  Product rest = task;
  for (size_t lane = 0; lane < lanes(); ++lane) {
    parts.push_back({rest.live.first(live_each), rest.prepared.first(prepared_each), nullptr});
    rest = {rest.live.subspan(live_each), rest.prepared.subspan(prepared_each), nullptr};
  }
  if (!rest.live.empty() || !rest.prepared.empty()) parts.push_back(rest);

  std::deque<Limbs> values;
  std::vector<const Limb*> factors;
  for (Product& part : parts) {
    part.value = values.emplace_back(Codec(curve_).LimbsOf(Group::kGt)).data();
    factors.push_back(part.value);
  }
  MillerAlike(std::span(parts).first(lanes()));
  MillerAlike(std::span(parts).subspan(lanes()));
  scalar_.Sum(Group::kGt, factors, task.value);
}

}  // namespace pairing::core
