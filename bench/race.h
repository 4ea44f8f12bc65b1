#pragma once

#include <openssl/crypto.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

// What our programs in the races of compare.py and verify.py share.
namespace pairing::bench {

using Values = std::vector<std::string>;

inline Values ReadHexLine() {
  std::string line;
  std::getline(std::cin, line);
  std::istringstream words(line);
  Values items;
  for (std::string hex; words >> hex;) {
    std::string& bytes = items.emplace_back(hex.size() / 2, '\0');
    OPENSSL_hexstr2buf_ex(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), nullptr, hex.c_str(), '\0');
  }
  return items;
}

template <class Job>
int64_t BestNanoseconds(int runs, Job job) {
  std::chrono::nanoseconds best = std::chrono::hours(1);
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    job();
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

}  // namespace pairing::bench
