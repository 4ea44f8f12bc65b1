#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace pairing::client {

// A server's error message about one item of a list, taken apart: "pairs[3].g2: NOT_ON_CURVE: ..." has the index 3 in
// the list "pairs", and the rest ".g2: NOT_ON_CURVE: ...".
struct ItemError {
  size_t index = 0;
  std::string rest;
};

// Nothing if the message does not start with an item of `list`.
std::optional<ItemError> ParseItemError(absl::string_view message, absl::string_view list);

// Adds `offset` to the index, if the message starts with an item of `list`.
std::string ShiftIndex(absl::string_view message, absl::string_view list, size_t offset);

}  // namespace pairing::client
