#pragma once

#include <span>
#include <vector>

#include "core/group/subgroup.h"

// The steps of a Miller loop: each moves a point, and gives the line that it moved along.
namespace pairing::core {

template <class K>
struct LivePair {
  G1Point<K> p;
  G2Point<K> q;
};

// P, and in each lane the lines that Prepare stored for its Q. P may be the identity.
template <class K>
struct PreparedPair {
  G1Point<K> p;
  Sources<K> lines;
};

// of_y y - of_x x + constant
template <class F>
struct ProjectiveLine {
  F of_y, of_x, constant;
};

// Aranha, Barreto, Longa and Ricardini, "The Realm of the Pairings", with all three coordinates scaled by 4 to avoid
// halving. With e = 3b z^2:  x3 = 2 x y (y^2 - 3e),  y3 = (y^2 + 3e)^2 - 12 e^2,  z3 = 8 y^3 z.
// As with Jacobian points, an exceptional step here or in AddWithLine gives z = 0, and z then stays 0.
//
// `line` receives of_y, of_x / 3 and the constant.
template <class F, class Line>
auto DoubleWithLine(Projective<F>& t, Line line) {
  const F yy = Square(t.y), zz = Square(t.z);
  const F e = TimesB3(zz);
  const F yz2 = Combine<1, -1, -1>(Square(t.y + t.z), yy, zz);
  auto result = line(yz2, Square(t.x), yy - e);
  const auto e2 = Times<2>(e);
  const auto e3 = e2 + e;
  t.x = Times<2>(t.x * t.y) * (yy - e3);
  t.y = Evaluate([](auto& a, auto& b) { return Combine<1, -3>(SquareWide(a), SquareWide(b)); }, yy + e3, e2);
  t.z = Times<4>(yy) * yz2;
  return result;
}

// `line` receives of_y, of_x and the constant.
template <class F, class Line>
auto AddWithLine(Projective<F>& t, const Affine<F>& q, Line line) {
  const auto rise = t.y - q.y * t.z;
  const auto run = t.x - q.x * t.z;
  const F run_squared = Square(run);
  const F run_cubed = run_squared * run;
  const F g = t.x * run_squared;
  const auto h = Combine<1, 1, -2>(run_cubed, t.z * Square(rise), g);
  t.x = run * h;
  t.y = SumOfProducts<-1>(rise, g - h, t.y, run_cubed);
  t.z = t.z * run_cubed;
  return line(run, rise, SumOfProducts<-1>(rise, q.x, run, q.y));
}

// False after an exceptional step.
template <class F>
Mask Equal(const Projective<F>& t, const Affine<F>& point) {
  return ~IsZero(t.z) & Equal(point.x * t.z, t.x) & Equal(point.y * t.z, t.y);
}

// y - slope x + offset
template <class F>
struct AffineLine {
  F slope, offset;
};

// Takes the walk of the G2 test from many points in step, in affine coordinates, so that each move needs one inversion
// for them all: Acar, Lauter, Naehrig and Shumow, "Affine Pairings on ARM".
template <class F>
class AffineWalk {
 public:
  explicit AffineWalk(std::vector<Affine<F>> starts)
      : starts_(std::move(starts)), inverses_(starts_.size()), lines_(starts_.size()), failed_(starts_.size()) {
    for (const Affine<F>& q : starts_) points_.push_back(Addend(q, Move::kAdd));
  }

  // The line of each point, good until the next move.
  [[gnu::noinline]] std::span<const AffineLine<F>> Take(Move move) {
    for (size_t i = 0; i < points_.size(); ++i) {
      const Affine<F>& t = points_[i];
      if (move == Move::kDouble) {
        inverses_[i] = Times<2>(t.y);
      } else {
        const Affine<F> addend = Addend(starts_[i], move);
        inverses_[i] = addend.x - t.x;
        lines_[i] = {addend.y - t.y, addend.x};  // Kept here until the inverse is known.
      }
    }
    InvertAll(std::span(inverses_), std::span(failed_));
    for (size_t i = 0; i < points_.size(); ++i) {
      Affine<F>& t = points_[i];
      auto& [slope, offset] = lines_[i];
      slope = move == Move::kDouble ? Times<3>(Square(t.x)) * inverses_[i] : slope * inverses_[i];
      const F x = Combine<1, -1, -1>(Square(slope), t.x, move == Move::kDouble ? t.x : offset);
      offset = slope * t.x - t.y;
      t = {x, offset - slope * x};
    }
    return lines_;
  }

  const Affine<F>& start(size_t i) const { return starts_[i]; }
  const Affine<F>& point(size_t i) const { return points_[i]; }

  // After the last move: whether the walk met no zero denominator, and ended where one from G2 does.
  Mask EndedRight(size_t i) const {
    const Affine<F> end = EndOfWalk(starts_[i]);
    return ~failed_[i] & Equal(points_[i].x, end.x) & Equal(points_[i].y, end.y);
  }

 private:
  std::vector<Affine<F>> starts_, points_;
  std::vector<F> inverses_;
  std::vector<AffineLine<F>> lines_;
  std::vector<Mask> failed_;
};

template <class K>
std::vector<G2Point<K>> SecondPoints(std::span<const LivePair<K>> pairs) {
  std::vector<G2Point<K>> points;
  points.reserve(pairs.size());
  for (const LivePair<K>& pair : pairs) points.push_back(pair.q);
  return points;
}

// Lines are stored as plain integers, so that every kernel can read them. They load without conversion, as the
// line divided by R; whoever evaluates them makes up for that once, in the point.
template <class F>
void StoreLine(Sinks<KernelOf<F>>& to, const AffineLine<F>& line) {
  Store(to, line.slope);
  Store(Advance(to, kLimbsOf<F>), line.offset);
  to = Advance(to, 2 * kLimbsOf<F>);
}

template <class F>
AffineLine<F> LoadLineOverRadix(const Sources<KernelOf<F>>& lines, size_t index) {
  return {LoadOverRadix<F>(Advance(lines, 2 * index * kLimbsOf<F>)),
          LoadOverRadix<F>(Advance(lines, (2 * index + 1) * kLimbsOf<F>))};
}

// Calls step(false) for each doubling and step(true) for each addition on the way from P to [r - 1]P.
template <class C, class Step>
void WalkToOrder(Step step) {
  for (int bit = C::kOrderBits - 2; bit >= 0; --bit) {
    step(false);
    if (bit > 0 && (C::kOrder[bit / 64] >> (bit % 64) & 1) != 0) step(true);
  }
}

// One step of that walk in G1, for the Tate pairing.
template <class K>
[[gnu::noinline]] ProjectiveLine<Fp<K>> TateStep(Projective<Fp<K>>& t, const G1Point<K>& p, bool add) {
  using Line = ProjectiveLine<Fp<K>>;
  if (add) return AddWithLine(t, p, [](auto& y, auto& x, const auto& c) { return Line{y, x, c}; });
  return DoubleWithLine(t, [](auto& y, const auto& x, const auto& c) { return Line{y, Times<3>(x), c}; });
}

}  // namespace pairing::core
