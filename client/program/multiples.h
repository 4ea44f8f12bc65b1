#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"

namespace pairing::client {

// A MultiplyRequest or a MultiplySumRequest in the standard encoding, with a term for each element and its scalar.
template <class Request>
Request TermsRequest(const v1::Curve& curve, v1::Group group, const std::vector<std::string>& elements,
                     const std::vector<std::string>& scalars) {
  Request request;
  request.set_curve(curve.name());
  request.set_group(group);
  for (size_t i = 0; i < elements.size(); ++i) {
    v1::Term& term = *request.add_terms();
    term.set_element(elements[i]);
    term.set_scalar(scalars[i]);
  }
  return request;
}

// [k]G for each scalar k, where G is the generator of `group`. All are in the standard encoding.
absl::StatusOr<std::vector<std::string>> MultiplesOfGenerator(const Client& client, const v1::Curve& curve,
                                                              v1::Group group, const std::vector<std::string>& scalars);

// Rewrites elements of the standard encoding.
absl::StatusOr<std::vector<std::string>> FromStandard(const Client& client, const v1::Curve& curve, v1::Group group,
                                                      const std::vector<std::string>& elements, v1::Encoding encoding,
                                                      bool compressed);

}  // namespace pairing::client
