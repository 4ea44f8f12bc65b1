#include "core/encoding/error.h"

namespace pairing::core {

std::string_view Name(Reason reason) {
  switch (reason) {
    case Reason::kUnknownCurve:
      return "UNKNOWN_CURVE";
    case Reason::kUnsupported:
      return "UNSUPPORTED";
    case Reason::kEmpty:
      return "EMPTY";
    case Reason::kWrongLength:
      return "WRONG_LENGTH";
    case Reason::kBadFlags:
      return "BAD_FLAGS";
    case Reason::kCoordinateOutOfRange:
      return "COORDINATE_OUT_OF_RANGE";
    case Reason::kScalarOutOfRange:
      return "SCALAR_OUT_OF_RANGE";
    case Reason::kNotOnCurve:
      return "NOT_ON_CURVE";
    case Reason::kNotInSubgroup:
      return "NOT_IN_SUBGROUP";
    case Reason::kForgeableKey:
      return "FORGEABLE_KEY";
    case Reason::kBadIndex:
      return "BAD_INDEX";
    case Reason::kTooLarge:
      return "TOO_LARGE";
  }
  __builtin_unreachable();
}

std::string Error::Message() const { return field + ": " + std::string(Name(reason)) + ": " + detail; }

std::string Indexed(const std::string& list, size_t index) { return list + "[" + std::to_string(index) + "]"; }

Error Within(const std::string& prefix, Error error) {
  error.field = prefix + (prefix.empty() || error.field.empty() ? "" : ".") + error.field;
  return error;
}

Error EmptyList(std::string field) { return {std::move(field), Reason::kEmpty, "the list needs at least one entry"}; }

Error BadIndex(size_t index, size_t fixed_points) {
  return {"fixed_g2_index", Reason::kBadIndex,
          "the index is " + std::to_string(index) + ", but fixed_g2 has " + std::to_string(fixed_points) +
              " points, counted from 0"};
}

}  // namespace pairing::core
