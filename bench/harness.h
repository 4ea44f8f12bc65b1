#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>

#include "core/batch/backend.h"

namespace pairing::bench {

inline bool Supported(core::Backend backend) { return std::ranges::count(core::SupportedBackends(), backend) > 0; }

// Registers "<curve>/<backend>/<name>". One call of `operation` does `items` items; its counter is seconds for one.
template <class Operation>
void Add(std::string_view curve, core::Backend backend, const std::string& name, size_t items,
         const Operation& operation) {
  const std::string path = std::string(curve) + "/" + std::string(Name(backend)) + "/" + name;
  benchmark::RegisterBenchmark(path.c_str(), [=](benchmark::State& state) {
    for ([[maybe_unused]] auto _ : state) operation();
    using benchmark::Counter;
    state.counters["each"] = Counter(static_cast<double>(items), Counter::kIsIterationInvariantRate | Counter::kInvert);
  });
}

inline int Run(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace pairing::bench
