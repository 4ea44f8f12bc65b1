#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"

namespace pairing::client {

// [k]G for each scalar k, where G is the generator of `group`. All are in the standard encoding.
absl::StatusOr<std::vector<std::string>> MultiplesOfGenerator(const Client& client, const v1::Curve& curve,
                                                              v1::Group group, const std::vector<std::string>& scalars);

}  // namespace pairing::client
