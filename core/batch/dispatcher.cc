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

// A row of lanes costs more than two scalar tasks, and less than three.
size_t Dispatcher::CountForLanes(size_t tasks) const {
  constexpr size_t kFewestToPad = 3;
  const size_t left_over = tasks % lanes();
  return left_over >= kFewestToPad ? tasks : tasks - left_over;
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

// A combination that is too long for its tables to fit the cache, or that cannot fill a row with others of its length,
// is cut into parts that can.
void Dispatcher::Combine(Group group, std::span<const Combination> tasks, Split split) const {
  const size_t longest = group == Group::kG1 ? 16 : 8;
  std::map<size_t, size_t> whole_by_length;
  for (const Combination& task : tasks) ++whole_by_length[task.terms.size()];
  for (auto& [length, count] : whole_by_length)
    count = length > longest ? 0 : length < 3 ? count : count - count % lanes();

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
      const size_t length = std::clamp<size_t>(rest.size() / lanes(), 1, longest);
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
    // Products that cannot fill a row between them are spread over lanes one by one, if they are long enough.
    const size_t longest = std::max(shape.first, shape.second);
    const bool spread =
        longest >= lanes() || (CountForLanes(longest) > 0 && CountForLanes(alike.size() % lanes()) == 0);
    const size_t together = alike.size() - (spread ? alike.size() % lanes() : 0);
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

// One accumulator to a lane. Pairs that are left over take a lane each, or else share a scalar accumulator.
void Dispatcher::SpreadOverLanes(const Product& task) const {
  Product rest = task;
  std::vector<std::vector<Product>> rows;
  const auto cut_row = [&](size_t parts, size_t live_each, size_t prepared_each) {
    if (parts * (live_each + prepared_each) == 0) return;
    rows.emplace_back();
    for (size_t i = 0; i < parts; ++i) {
      rows.back().push_back({rest.live.first(live_each), rest.prepared.first(prepared_each), nullptr});
      rest = {rest.live.subspan(live_each), rest.prepared.subspan(prepared_each), nullptr};
    }
  };
  cut_row(lanes(), rest.live.size() / lanes(), rest.prepared.size() / lanes());
  cut_row(CountForLanes(rest.live.size()), 1, 0);
  cut_row(CountForLanes(rest.prepared.size()), 0, 1);
  cut_row(1, rest.live.size(), rest.prepared.size());

  std::deque<Limbs> values;
  std::vector<const Limb*> factors;
  for (std::vector<Product>& row : rows) {
    for (Product& part : row) {
      part.value = values.emplace_back(Codec(curve_).LimbsOf(Group::kGt)).data();
      factors.push_back(part.value);
    }
    MillerAlike(row);
  }
  scalar_.Sum(Group::kGt, factors, task.value);
}

}  // namespace pairing::core
