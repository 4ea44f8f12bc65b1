#pragma once

#include "core/group/point.h"

// The lines of a Miller loop, and the projective steps that move a point along them.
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

}  // namespace pairing::core
