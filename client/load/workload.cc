#include "client/load/workload.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/load/oracle.h"
#include "client/program/scalars.h"
#include "client/status_macros.h"

namespace pairing::client::load {
namespace {

using google::protobuf::Message;
using List = Oracle::List;

// Makes the exchanges of one workload. Every point is [x]G for an x that it knows, so it knows every answer's exponent.
class Builder {
 public:
  Builder(const Client& client, const v1::Curve& curve, const Shape& shape, Scalars scalars, Workload& workload)
      : client_(client),
        curve_(curve),
        shape_(shape),
        oracle_(client, curve),
        scalars_(std::move(scalars)),
        workload_(workload) {}

  // Each adds one exchange to the workload.
  absl::Status ListCurves() { return Add(v1::ListCurvesRequest(), client_.server(), 1); }
  absl::Status OptimalAte() { return Pair(v1::VARIANT_UNSPECIFIED); }
  absl::Status Tate() { return Pair(v1::VARIANT_TATE); }
  absl::Status PairBatch();
  absl::Status PairProduct();
  absl::Status Check();
  absl::Status MultiplyG1() { return Multiply(v1::GROUP_G1); }
  absl::Status MultiplyG2() { return Multiply(v1::GROUP_G2); }

 private:
  // The pairs ([a_i]G1, [b_i]G2), by their exponents.
  struct Exponents {
    List a, b;
  };

  absl::Status Pair(v1::Variant variant);
  absl::Status Multiply(v1::Group group);

  List Random(size_t count);
  List Products(const List& a, const List& b) const;
  std::string SumOfProducts(const Exponents& pairs, size_t begin, size_t end) const;
  // Draws the pairs of a new request. Those with a fixed G2 point have its exponent as b.
  absl::StatusOr<Exponents> DrawPairs(size_t count);
  // The points of the pairs that were drawn last.
  absl::StatusOr<std::vector<v1::PointPair>> Points(const Exponents& pairs) const;
  template <class Request>
  Request NewPairsRequest() const;
  // Spreads the false items evenly: of the first n, round(n * false_share) are false.
  bool NextIsFalse();
  absl::Status Add(const Message& request, const Message& response, int items, int false_items = 0);

  const Client& client_;
  const v1::Curve& curve_;
  const Shape& shape_;
  const Oracle oracle_;
  Scalars scalars_;
  Workload& workload_;
  List fixed_exponents_;
  List fixed_points_;
  double items_drawn_ = 0;
  double false_items_drawn_ = 0;
};

// The parts of a Shape.
enum Part { kBatch = 1, kFixedG2 = 2, kEquationPairs = 4, kFalseShare = 8 };

struct Kind {
  absl::string_view name;
  absl::Status (Builder::*add_exchange)();
  int heeds;  // Parts.
};

constexpr Kind kKinds[] = {
    {"pair", &Builder::OptimalAte, 0},
    {"tate", &Builder::Tate, 0},
    {"pair_batch", &Builder::PairBatch, kBatch | kFixedG2},
    {"pair_product", &Builder::PairProduct, kBatch | kFixedG2},
    {"check", &Builder::Check, kBatch | kFixedG2 | kEquationPairs | kFalseShare},
    {"multiply_g1", &Builder::MultiplyG1, kBatch},
    {"multiply_g2", &Builder::MultiplyG2, kBatch},
    {"list_curves", &Builder::ListCurves, 0},
};

absl::StatusOr<Kind> FindKind(absl::string_view name) {
  const Kind* kind = std::ranges::find(kKinds, name, &Kind::name);
  if (kind != std::end(kKinds)) return *kind;
  return absl::InvalidArgumentError(absl::StrCat("--rpc: no \"", name, "\"; choose from ", KindNames()));
}

template <class Request>
Request Builder::NewPairsRequest() const {
  Request request;
  request.set_curve(curve_.name());
  for (const std::string& point : fixed_points_) request.add_fixed_g2(point);
  return request;
}

// e([a]G1, [b]G2) = e(G1, G2)^(ab)
absl::Status Builder::Pair(v1::Variant variant) {
  const Exponents pair = {Random(1), Random(1)};
  PAIRING_ASSIGN_OR_RETURN(const std::vector<v1::PointPair> points, Points(pair));
  PAIRING_ASSIGN_OR_RETURN(const List gt, oracle_.Pairings(variant, Products(pair.a, pair.b)));
  v1::PairRequest request;
  request.set_curve(curve_.name());
  request.set_variant(variant);
  request.set_g1(points[0].g1());
  request.set_g2(points[0].g2());
  v1::PairResponse response;
  response.set_gt(gt[0]);
  return Add(request, response, 1);
}

absl::Status Builder::PairBatch() {
  PAIRING_ASSIGN_OR_RETURN(const Exponents pairs, DrawPairs(shape_.batch));
  PAIRING_ASSIGN_OR_RETURN(const std::vector<v1::PointPair> points, Points(pairs));
  PAIRING_ASSIGN_OR_RETURN(const List gt, oracle_.Pairings(v1::VARIANT_UNSPECIFIED, Products(pairs.a, pairs.b)));
  auto request = NewPairsRequest<v1::PairBatchRequest>();
  request.mutable_pairs()->Add(points.begin(), points.end());
  v1::PairBatchResponse response;
  response.mutable_gt()->Add(gt.begin(), gt.end());
  return Add(request, response, shape_.batch);
}

// The product of the e([a_i]G1, [b_i]G2) is e(G1, G2)^(sum of a_i b_i).
absl::Status Builder::PairProduct() {
  PAIRING_ASSIGN_OR_RETURN(const Exponents pairs, DrawPairs(shape_.batch));
  PAIRING_ASSIGN_OR_RETURN(const std::vector<v1::PointPair> points, Points(pairs));
  PAIRING_ASSIGN_OR_RETURN(const List gt,
                           oracle_.Pairings(v1::VARIANT_UNSPECIFIED, {SumOfProducts(pairs, 0, points.size())}));
  auto request = NewPairsRequest<v1::PairProductRequest>();
  request.mutable_pairs()->Add(points.begin(), points.end());
  v1::PairProductResponse response;
  response.set_gt(gt[0]);
  return Add(request, response, shape_.batch);
}

// An equation's last pair (a, b) is its right side. It holds if a = (sum of a_i b_i over the left side) / b, and a
// false one keeps its random a.
absl::Status Builder::Check() {
  const size_t size = shape_.equation_pairs;
  PAIRING_ASSIGN_OR_RETURN(Exponents pairs, DrawPairs(shape_.batch * size));
  v1::CheckResponse response;
  int false_items = 0;
  for (size_t first = 0; first < pairs.a.size(); first += size) {
    const size_t last = first + size - 1;
    const bool holds = !NextIsFalse();
    if (holds) pairs.a[last] = scalars_.Divide(SumOfProducts(pairs, first, last), pairs.b[last]);
    false_items += holds ? 0 : 1;
    response.add_verdicts()->set_valid(holds);
  }

  PAIRING_ASSIGN_OR_RETURN(const std::vector<v1::PointPair> points, Points(pairs));
  auto request = NewPairsRequest<v1::CheckRequest>();
  for (size_t first = 0; first < points.size(); first += size) {
    v1::Equation& equation = *request.add_equations();
    for (size_t i = 0; i < size; ++i) *(i + 1 < size ? equation.add_left() : equation.add_right()) = points[first + i];
  }
  return Add(request, response, shape_.batch, false_items);
}

// [k]([a]G) = [ka]G
absl::Status Builder::Multiply(v1::Group group) {
  const List a = Random(shape_.batch);
  const List k = Random(shape_.batch);
  PAIRING_ASSIGN_OR_RETURN(const List points, oracle_.Points(group, a));
  PAIRING_ASSIGN_OR_RETURN(const List multiples, oracle_.Points(group, Products(k, a)));
  v1::MultiplyRequest request;
  request.set_curve(curve_.name());
  request.set_group(group);
  for (size_t i = 0; i < points.size(); ++i) {
    v1::Term& term = *request.add_terms();
    term.set_element(points[i]);
    term.set_scalar(k[i]);
  }
  v1::MultiplyResponse response;
  response.mutable_elements()->Add(multiples.begin(), multiples.end());
  return Add(request, response, shape_.batch);
}

List Builder::Random(size_t count) {
  List values(count);
  for (std::string& value : values) value = scalars_.Random();
  return values;
}

List Builder::Products(const List& a, const List& b) const {
  List products(a.size());
  for (size_t i = 0; i < a.size(); ++i) products[i] = scalars_.Multiply(a[i], b[i]);
  return products;
}

std::string Builder::SumOfProducts(const Exponents& pairs, size_t begin, size_t end) const {
  std::string sum = scalars_.Zero();
  for (size_t i = begin; i < end; ++i) sum = scalars_.Add(sum, scalars_.Multiply(pairs.a[i], pairs.b[i]));
  return sum;
}

absl::StatusOr<Builder::Exponents> Builder::DrawPairs(size_t count) {
  if (shape_.fixed_g2 == 0) return Exponents{Random(count), Random(count)};
  if (fixed_exponents_.empty() || shape_.distinct_fixed_g2) {
    fixed_exponents_ = Random(shape_.fixed_g2);
    PAIRING_ASSIGN_OR_RETURN(fixed_points_, oracle_.Points(v1::GROUP_G2, fixed_exponents_));
  }
  Exponents pairs = {Random(count), {}};
  for (size_t i = 0; i < count; ++i) pairs.b.push_back(fixed_exponents_[i % fixed_exponents_.size()]);
  return pairs;
}

absl::StatusOr<std::vector<v1::PointPair>> Builder::Points(const Exponents& pairs) const {
  const bool fixed = !fixed_points_.empty();
  PAIRING_ASSIGN_OR_RETURN(const List g1, oracle_.Points(v1::GROUP_G1, pairs.a));
  PAIRING_ASSIGN_OR_RETURN(const List g2, oracle_.Points(v1::GROUP_G2, fixed ? List() : pairs.b));
  std::vector<v1::PointPair> points(g1.size());
  for (size_t i = 0; i < points.size(); ++i) {
    points[i].set_g1(g1[i]);
    if (fixed) {
      points[i].set_fixed_g2_index(i % fixed_points_.size());
    } else {
      points[i].set_g2(g2[i]);
    }
  }
  return points;
}

bool Builder::NextIsFalse() {
  if (std::round(++items_drawn_ * shape_.false_share) <= false_items_drawn_) return false;
  ++false_items_drawn_;
  return true;
}

absl::Status Builder::Add(const Message& request, const Message& response, int items, int false_items) {
  workload_.method = MethodPath(request);
  workload_.items_per_call = items;
  workload_.exchanges.push_back({request.SerializeAsString(), response.SerializeAsString(), false_items});
  return absl::OkStatus();
}

}  // namespace

std::string KindNames() {
  return absl::StrJoin(kKinds, ", ", [](std::string* out, const Kind& kind) { absl::StrAppend(out, kind.name); });
}

absl::Status CheckShapeIsHeeded(const std::vector<std::string>& kinds, const Shape& shape) {
  int heeded = 0;
  for (const std::string& name : kinds) {
    PAIRING_ASSIGN_OR_RETURN(const Kind kind, FindKind(name));
    heeded |= kind.heeds;
  }
  const auto check = [heeded](Part part, bool changed, absl::string_view flag) {
    if (!changed || (heeded & part) != 0) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(flag, " applies to no kind of call in --rpc"));
  };
  const Shape usual;
  absl::Status status = check(kBatch, shape.batch != usual.batch, "--batch");
  status.Update(check(kFixedG2, shape.fixed_g2 != usual.fixed_g2, "--fixed_g2"));
  status.Update(check(kEquationPairs, shape.equation_pairs != usual.equation_pairs, "--equation_pairs"));
  status.Update(check(kFalseShare, shape.false_share != usual.false_share, "--false_share"));
  return status;
}

absl::StatusOr<Workload> Prepare(const Client& client, absl::string_view kind, const v1::Curve& curve,
                                 const Shape& shape, size_t requests, uint64_t seed,
                                 absl::FunctionRef<void(size_t)> prepared) {
  PAIRING_ASSIGN_OR_RETURN(const Kind found, FindKind(kind));
  PAIRING_ASSIGN_OR_RETURN(Scalars scalars, Scalars::Modulo(curve.r(), seed));
  Workload workload;
  workload.name = absl::StrCat(kind, " ", curve.name());
  Builder builder(client, curve, shape, std::move(scalars), workload);
  while (workload.exchanges.size() < requests) {
    PAIRING_RETURN_IF_ERROR((builder.*found.add_exchange)());
    prepared(workload.exchanges.size());
  }
  return workload;
}

}  // namespace pairing::client::load
