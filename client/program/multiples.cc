#include "client/program/multiples.h"

#include <utility>

#include "client/status_macros.h"

namespace pairing::client {

absl::StatusOr<std::vector<std::string>> MultiplesOfGenerator(const Client& client, const v1::Curve& curve,
                                                              v1::Group group,
                                                              const std::vector<std::string>& scalars) {
  if (scalars.empty()) return std::vector<std::string>();
  v1::MultiplyRequest request;
  request.set_curve(curve.name());
  request.set_group(group);
  for (const std::string& scalar : scalars) {
    v1::Term& term = *request.add_terms();
    term.set_element(group == v1::GROUP_G1 ? curve.g1_generator() : curve.g2_generator());
    term.set_scalar(scalar);
  }
  PAIRING_ASSIGN_OR_RETURN(const v1::MultiplyResponse response, client.Multiply(std::move(request)));
  return std::vector<std::string>(response.elements().begin(), response.elements().end());
}

}  // namespace pairing::client
