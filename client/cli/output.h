#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "pairing/v1/pairing.pb.h"

// The commands' results as text, or as JSON with one object on each line. Every string ends in a newline.
namespace pairing::client::cli {

std::string FormatServer(const v1::ListCurvesResponse& server, bool json);
std::string FormatPair(const std::string& g1, const std::string& g2, bool json);
// Text leaves out the line, so that it can be the input of other programs.
std::string FormatGt(const std::string& gt, std::optional<size_t> line, bool json);
std::string FormatVerdict(bool valid, const std::string& error, std::optional<size_t> line, bool json);

}  // namespace pairing::client::cli
