#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "core/engine/arithmetic.h"
#include "core/field/root.h"
#include "core/group/multiply.h"
#include "core/pairing/pairing.h"

namespace pairing::core {

// Puts each task in a lane of the kernel. Spare lanes repeat the last task, and write its results again.
template <Kernel K>
class ArithmeticOn final : public Arithmetic {
 public:
  size_t lanes() const override { return K::kLanes; }
  size_t prepared_limbs() const override { return Loops::kPreparedLimbs; }

  void TestOnCurve(Group group, std::span<const PointTest> tasks) const override {
    Test(group, tasks, [](const auto& point, const Sinks<K>&) { return IsOnCurve(point); });
  }

  void SolveForY(Group group, std::span<const PointTest> tasks) const override {
    Test(group, tasks, []<class F>(const Affine<F>& point, const Sinks<K>& to) {
      const F square = RightHandSide(point.x);
      const F y = SquareRoot(square);
      Store(Advance(to, kLimbsOf<F>), y);
      return Equal(Square(y), square);
    });
  }

  void TestInSubgroup(Group group, std::span<const PointTest> tasks) const override {
    Test(group, tasks, [](const auto& point, const Sinks<K>&) { return IsInSubgroup(point); });
  }

  void Multiply(Group group, std::span<const Multiplication> tasks, int bits) const override {
    WithField(group, [&]<class F>(std::type_identity<F>) {
      const Rows rows(tasks);
      std::vector<Projective<F>> products;
      for (size_t row = 0; row < rows.size(); ++row) {
        const Affine<F> point = LoadPoint<F>(rows.Gather(row, &Multiplication::point));
        products.push_back(core::Multiply(point, rows.Gather(row, &Multiplication::scalar), bits));
      }
      const std::vector<Affine<F>> affine = ToAffine<F>(products);
      for (size_t row = 0; row < rows.size(); ++row) Store(rows.Gather(row, &Multiplication::out), affine[row]);
    });
  }

  void SumInG1(std::span<const Limb* const> terms, Limb* out) const override {
    Projective<Fp<K>> sum = Identity<Fp<K>>();
    for (const Limb* term : terms) sum = sum + ToProjective(LoadPoint<Fp<K>>(InEveryLane<K>(term)));
    Store(Everywhere(out), ToAffine<Fp<K>>({&sum, 1})[0]);
  }

  void Prepare(std::span<const Preparation> tasks) const override {
    const Rows rows(tasks);
    std::vector<G2Point<K>> points;
    std::vector<Sinks<K>> lines;
    for (size_t row = 0; row < rows.size(); ++row) {
      points.push_back(LoadPoint<G2Field<K>>(rows.Gather(row, &Preparation::g2)));
      lines.push_back(rows.Gather(row, &Preparation::lines));
    }
    std::vector<Mask> in_g2(rows.size());
    Loops::Prepare(std::move(points), std::move(lines), in_g2);
    for (size_t row = 0; row < rows.size(); ++row) Report(rows.Gather(row, &Preparation::in_g2), in_g2[row]);
  }

  void Miller(std::span<const Product> tasks, Coordinates coordinates) const override {
    const Rows rows(tasks);
    std::vector<core::LivePair<K>> live;
    std::vector<core::PreparedPair<K>> prepared;
    std::vector<std::array<bool*, K::kLanes>> answers;
    live.reserve(rows.size() * tasks[0].live.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t i = 0; i < tasks[0].live.size(); ++i) {
        live.push_back({LoadPoint<Fp<K>>(rows.Gather(row, [i](auto& task) { return task.live[i].g1; })),
                        LoadPoint<G2Field<K>>(rows.Gather(row, [i](auto& task) { return task.live[i].g2; }))});
        answers.push_back(rows.Gather(row, [i](auto& task) { return task.live[i].in_g2; }));
      }
      for (size_t i = 0; i < tasks[0].prepared.size(); ++i) {
        prepared.push_back({LoadPoint<Fp<K>>(rows.Gather(row, [i](auto& task) { return task.prepared[i].g1; })),
                            rows.Gather(row, [i](auto& task) { return task.prepared[i].lines; })});
      }
    }
    std::vector<Gt<K>> values(rows.size());
    std::vector<Mask> in_g2(live.size());
    Loops::Loop(live, prepared, coordinates, values, in_g2);
    for (size_t i = 0; i < live.size(); ++i) Report(answers[i], in_g2[i]);
    for (size_t row = 0; row < rows.size(); ++row) Store(rows.Gather(row, &Product::value), values[row]);
  }

  void TateMiller(const Limb* g1, const Limb* g2, Limb* value) const override {
    const Gt<K> f = Loops::Tate({LoadPoint<Fp<K>>(InEveryLane<K>(g1)), LoadPoint<G2Field<K>>(InEveryLane<K>(g2))});
    Store(Everywhere(value), f);
  }

  void MultiplyValues(Limb* value, const Limb* factor) const override {
    Gt<K> product = Load<Gt<K>>(InEveryLane<K>(value));
    MulInPlace(product, Load<Gt<K>>(InEveryLane<K>(factor)));
    Store(Everywhere(value), product);
  }

  void FinalExponentiation(std::span<Limb* const> tasks) const override {
    const Rows rows(tasks);
    std::vector<Gt<K>> values;
    values.reserve(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      values.push_back(Load<Gt<K>>(rows.Gather(row, [](const Limb* value) { return value; })));
    }
    core::FinalExponentiation(std::span(values));
    for (size_t row = 0; row < rows.size(); ++row) Store(rows.Gather(row, std::identity()), values[row]);
  }

 private:
  using Loops = core::Miller<K>;

  // Tasks in rows of one for each lane.
  template <class Task>
  class Rows {
   public:
    explicit Rows(std::span<const Task> tasks) : tasks_(tasks) {}

    size_t size() const { return (tasks_.size() + K::kLanes - 1) / K::kLanes; }

    template <class Get>
    auto Gather(size_t row, Get get) const {
      std::array<std::remove_cvref_t<std::invoke_result_t<Get, const Task&>>, K::kLanes> lanes;
      for (size_t lane = 0; lane < lanes.size(); ++lane) {
        lanes[lane] = std::invoke(get, tasks_[std::min(row * K::kLanes + lane, tasks_.size() - 1)]);
      }
      return lanes;
    }

   private:
    std::span<const Task> tasks_;
  };

  static Sinks<K> Everywhere(Limb* out) {
    Sinks<K> sinks;
    sinks.fill(out);
    return sinks;
  }

  static void Report(const std::array<bool*, K::kLanes>& answers, Mask mask) {
    for (size_t lane = 0; lane < answers.size(); ++lane) *answers[lane] = Reveal(mask.bits >> lane);
  }

  template <class Body>
  static void WithField(Group group, Body body) {
    group == Group::kG1 ? body(std::type_identity<Fp<K>>()) : body(std::type_identity<G2Field<K>>());
  }

  template <class Predicate>
  static void Test(Group group, std::span<const PointTest> tasks, Predicate predicate) {
    WithField(group, [&]<class F>(std::type_identity<F>) {
      const Rows rows(tasks);
      for (size_t row = 0; row < rows.size(); ++row) {
        const Affine<F> point = LoadPoint<F>(rows.Gather(row, [](auto& task) -> const Limb* { return task.point; }));
        Report(rows.Gather(row, &PointTest::passes), predicate(point, rows.Gather(row, &PointTest::point)));
      }
    });
  }
};

}  // namespace pairing::core
