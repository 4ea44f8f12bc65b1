#include "client/item_error.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace pairing::client {

std::optional<ItemError> ParseItemError(absl::string_view message, absl::string_view list) {
  if (!absl::ConsumePrefix(&message, list) || !absl::ConsumePrefix(&message, "[")) return std::nullopt;
  const size_t end = message.find(']');
  size_t index = 0;
  if (end == absl::string_view::npos || !absl::SimpleAtoi(message.substr(0, end), &index)) return std::nullopt;
  return ItemError{index, std::string(message.substr(end + 1))};
}

std::string ShiftIndex(absl::string_view message, absl::string_view list, size_t offset) {
  const std::optional<ItemError> error = ParseItemError(message, list);
  return error ? absl::StrCat(list, "[", error->index + offset, "]", error->rest) : std::string(message);
}

}  // namespace pairing::client
