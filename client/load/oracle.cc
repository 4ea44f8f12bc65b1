#include "client/load/oracle.h"

#include <set>
#include <string_view>
#include <utility>

#include "client/program/multiples.h"
#include "client/status_macros.h"

namespace pairing::client::load {
namespace {

// The last result is that of the exponent 0.
absl::StatusOr<Oracle::List> CheckDistinctAndDropLast(Oracle::List results) {
  if (std::set<std::string_view>(results.begin(), results.end()).size() != results.size()) {
    return absl::DataLossError("the server gave the same element for different exponents");
  }
  results.pop_back();
  return results;
}

}  // namespace

absl::StatusOr<Oracle::List> Oracle::Points(v1::Group group, List exponents) const {
  if (exponents.empty()) return List();
  exponents.emplace_back(curve_.sizes().scalar(), '\0');
  PAIRING_ASSIGN_OR_RETURN(List points, MultiplesOfGenerator(client_, curve_, group, exponents));
  return CheckDistinctAndDropLast(std::move(points));
}

absl::StatusOr<Oracle::List> Oracle::Pairings(v1::Variant variant, List exponents) const {
  exponents.emplace_back(curve_.sizes().scalar(), '\0');
  PAIRING_ASSIGN_OR_RETURN(const List points, MultiplesOfGenerator(client_, curve_, v1::GROUP_G1, exponents));

  // Only Pair has variants.
  if (variant != v1::VARIANT_UNSPECIFIED) {
    v1::PairRequest request;
    request.set_curve(curve_.name());
    request.set_variant(variant);
    request.set_g2(curve_.g2_generator());
    List results;
    for (const std::string& point : points) {
      request.set_g1(point);
      PAIRING_ASSIGN_OR_RETURN(const v1::PairResponse response, client_.Pair(request));
      results.push_back(response.gt());
    }
    return CheckDistinctAndDropLast(std::move(results));
  }

  v1::PairBatchRequest request;
  request.set_curve(curve_.name());
  request.add_fixed_g2(curve_.g2_generator());
  for (const std::string& point : points) {
    v1::PointPair& pair = *request.add_pairs();
    pair.set_g1(point);
    pair.set_fixed_g2_index(0);
  }
  PAIRING_ASSIGN_OR_RETURN(const v1::PairBatchResponse response, client_.PairBatch(std::move(request)));
  return CheckDistinctAndDropLast({response.gt().begin(), response.gt().end()});
}

}  // namespace pairing::client::load
