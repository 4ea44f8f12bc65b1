#include "core/engine/validator.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "core/engine/catalog.h"

namespace pairing::core {
namespace {

// Runs `test` on the points of each group that `due` picks, and passes each of them to `then` with its answer.
template <class Due, class Test, class Then>
void TestEach(std::span<Point* const> points, Due due, Test test, Then then) {
  const auto passes = std::make_unique<bool[]>(points.size());
  for (const Group group : {Group::kG1, Group::kG2}) {
    std::vector<Arithmetic::PointTest> tasks;
    for (size_t i = 0; i < points.size(); ++i) {
      if (Limb* limbs = due(*points[i], group)) tasks.push_back({limbs, &passes[i]});
    }
    test(group, tasks);
    for (const Arithmetic::PointTest& task : tasks) then(*points[task.passes - passes.get()], *task.passes);
  }
}

// Whether these are the uncompressed bytes of a point of the curve, other than the identity.
bool LiesOn(const CatalogEntry& curve, Group group, Bytes bytes) {
  const Codec codec(*curve.facts);
  if (bytes.size() != codec.PointBytes(group, false)) return false;
  Result<ParsedPoint> parsed = codec.ParsePoint(group, bytes);
  ParsedPoint* point = std::get_if<ParsedPoint>(&parsed);
  if (point == nullptr) return false;
  bool on_curve = false;
  curve.portable->TestOnCurve(group, {{{point->limbs.data(), &on_curve}}});
  return on_curve;
}

std::string WithCoefficientsReversed(Bytes point, size_t degree) {
  const size_t size = point.size() / (2 * degree);
  std::string reversed;
  for (size_t i = 0; i < 2 * degree; ++i)
    reversed += point.substr((i / degree * degree + degree - 1 - i % degree) * size, size);
  return reversed;
}

}  // namespace

Point::Point(const Codec& codec, Group group, Bytes bytes) : group_(group), bytes_(bytes) {
  Result<ParsedPoint> parsed = codec.ParsePoint(group, bytes);
  if (Error* error = std::get_if<Error>(&parsed)) {
    Refuse(error->reason, std::move(error->detail));
    return;
  }
  parsed_ = std::get<ParsedPoint>(std::move(parsed));
  if (parsed_.is_identity) progress_ = Progress::kInGroup;
}

std::span<Limb> Point::element() {
  if (progress_ != Progress::kInGroup) std::abort();
  return parsed_.limbs;
}

const Limb* Point::curve_point() const {
  if (progress_ != Progress::kOnCurve) std::abort();
  return parsed_.limbs.data();
}

void Point::Conclude(bool in_subgroup) {
  if (progress_ != Progress::kOnCurve) std::abort();
  progress_ = Progress::kInGroup;
  if (in_subgroup) return;
  Refuse(Reason::kNotInSubgroup, "the point is on the curve but not in " + std::string(Name(group_)) +
                                     ", its subgroup of order r; if it comes from a hash, clear its cofactor");
}

void Point::Refuse(Reason reason, std::string detail) {
  progress_ = Progress::kRefused;
  error_ = Error{"", reason, std::move(detail)};
}

void Validator::CheckCurve(std::span<Point* const> points) const {
  for (const bool compressed : {false, true}) {
    const auto due = [&](Point& point, Group group) {
      const bool waiting = point.progress_ == Point::Progress::kParsed && point.parsed_.is_compressed == compressed;
      return waiting && point.group_ == group ? point.parsed_.limbs.data() : nullptr;
    };
    const auto test = [&](Group group, std::span<const Arithmetic::PointTest> tasks) {
      compressed ? dispatcher_.SolveForY(group, tasks) : dispatcher_.TestOnCurve(group, tasks);
    };
    TestEach(points, due, test, [&](Point& point, bool on_curve) {
      point.progress_ = Point::Progress::kOnCurve;
      if (compressed) codec_.ChooseRoot(point.parsed_);
      if (on_curve) return;
      point.Refuse(Reason::kNotOnCurve,
                   (compressed ? "no point has this x on the curve of " : "the point is not on the curve of ") +
                       std::string(Name(point.group_)) + " on " + std::string(curve_.name));
    });
  }
  for (Point* point : points) {
    if (point->error_) point->error_->detail += Hint(*point);
  }
}

void Validator::CheckSubgroup(std::span<Point* const> points) const {
  const auto due = [](Point& point, Group group) {
    return point.progress_ == Point::Progress::kOnCurve && point.group_ == group ? point.parsed_.limbs.data() : nullptr;
  };
  const auto test = [&](Group group, std::span<const Arithmetic::PointTest> tasks) {
    dispatcher_.TestInSubgroup(group, tasks);
  };
  TestEach(points, due, test, [](Point& point, bool in_subgroup) { point.Conclude(in_subgroup); });
}

// What else the bytes could have been meant as. It never changes the verdict.
std::string Validator::Hint(const Point& refused) const {
  for (const CatalogEntry& curve : Catalog()) {
    for (const Group group : {Group::kG1, Group::kG2}) {
      if (LiesOn(curve, group, refused.bytes_)) {
        return "; these bytes fit " + std::string(Name(group)) + " on " + std::string(curve.facts->name);
      }
    }
    if (curve.facts == &curve_ && refused.group_ == Group::kG2 &&
        refused.bytes_.size() == codec_.PointBytes(Group::kG2, false) &&
        LiesOn(curve, Group::kG2, WithCoefficientsReversed(refused.bytes_, curve_.g2_degree))) {
      return "; it fits with the coefficients of each coordinate swapped: the highest goes first, c1 before c0";
    }
  }
  return "";
}

}  // namespace pairing::core
