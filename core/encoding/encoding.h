#pragma once

#include <string_view>

namespace pairing::core {

using Bytes = std::string_view;

enum class Encoding { kStandard };

enum class Group { kG1, kG2 };

}  // namespace pairing::core
