#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace pairing::test {

// The contents of test/vectors/<curve>.json.
const nlohmann::json& Vectors(std::string_view curve);

// A file of other projects' test data, or nothing if PAIRING_PUBLIC_VECTORS is not set.
std::optional<nlohmann::json> PublicVectors(const std::filesystem::path& relative_path);

std::string FromHex(const std::string& hex);
std::string ToHex(std::string_view bytes);

}  // namespace pairing::test
