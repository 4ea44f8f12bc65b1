#include "core/engine/dispatcher.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace pairing::core {

using Product = Arithmetic::Product;

// A row of lanes costs more than two scalar tasks, and less than three.
size_t Dispatcher::CountForLanes(size_t tasks) const {
  constexpr size_t kFewestToPad = 3;
  const size_t left_over = tasks % lanes();
  return left_over >= kFewestToPad ? tasks : tasks - left_over;
}

template <class Task, class Run>
void Dispatcher::Split(std::span<const Task> tasks, Run run) const {
  const size_t count = CountForLanes(tasks.size());
  if (count > 0) run(wide_, tasks.first(count));
  if (count < tasks.size()) run(scalar_, tasks.subspan(count));
}

void Dispatcher::TestOnCurve(Group group, std::span<const Arithmetic::PointTest> tasks) const {
  Split(tasks, [&](const Arithmetic& on, auto some) { on.TestOnCurve(group, some); });
}

void Dispatcher::SolveForY(Group group, std::span<const Arithmetic::PointTest> tasks) const {
  Split(tasks, [&](const Arithmetic& on, auto some) { on.SolveForY(group, some); });
}

void Dispatcher::TestInSubgroup(Group group, std::span<const Arithmetic::PointTest> tasks) const {
  Split(tasks, [&](const Arithmetic& on, auto some) { on.TestInSubgroup(group, some); });
}

void Dispatcher::Multiply(Group group, std::span<const Arithmetic::Multiplication> tasks, int bits) const {
  Split(tasks, [&](const Arithmetic& on, auto some) { on.Multiply(group, some, bits); });
}

void Dispatcher::Prepare(std::span<const Arithmetic::Preparation> tasks) const {
  Split(tasks, [](const Arithmetic& on, auto some) { on.Prepare(some); });
}

void Dispatcher::FinalExponentiation(std::span<Limb* const> values) const {
  Split(values, [](const Arithmetic& on, auto some) { on.FinalExponentiation(some); });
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
  Split(tasks, [&](const Arithmetic& on, std::span<const Product> some) {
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

  const size_t limbs = curve_.embedding_degree * curve_.modulus.size();
  std::vector<Limb> partial(lanes() * limbs);
  bool first = true;
  for (std::vector<Product>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) row[i].value = &partial[i * limbs];
    MillerAlike(row);
    for (const Product& part : row) {
      first ? void(std::copy_n(part.value, limbs, task.value)) : scalar_.MultiplyValues(task.value, part.value);
      first = false;
    }
  }
}

}  // namespace pairing::core
