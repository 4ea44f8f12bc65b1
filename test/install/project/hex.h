#pragma once

#include <cstdio>
#include <string>

inline std::string FromHex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2) bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

inline void PrintHex(const std::string& bytes) {
  for (const unsigned char byte : bytes) std::printf("%02x", byte);
  std::printf("\n");
}
