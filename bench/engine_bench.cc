// Whole jobs, from bytes to bytes, at sizes that show what the choice of lanes and blocks costs.
#include <deque>
#include <vector>

#include "bench/harness.h"
#include "core/engine/engines.h"

namespace pairing::bench {
namespace {

using namespace core;  // NOLINT(google-build-using-namespace)

void AddJobs(const Engine& engine, Backend backend) {
  const CurveInfo& curve = engine.info();
  for (const size_t count : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 20, 200, 2000}) {
    const PairsInput input{.pairs = std::vector(count, PointPair{curve.g1_generator, curve.g2_generator}),
                           .fixed_g2 = {}};
    const std::string size = std::to_string(count);
    Add(curve.name, backend, "batch/" + size, count, [=, &engine] { engine.Finish(engine.PairBatch(input)); });
    Add(curve.name, backend, "product/" + size, count, [=, &engine] { engine.Finish(engine.PairProduct(input)); });
  }
}

}  // namespace
}  // namespace pairing::bench

int main(int argc, char** argv) {
  using namespace pairing::core;  // NOLINT(google-build-using-namespace)
  std::deque<Engines> all;
  for (const Backend backend : SupportedBackends()) {
    const Engines& engines = all.emplace_back(EngineOptions{.backend = backend, .coordinates = std::nullopt});
    for (const auto& engine : engines.all()) pairing::bench::AddJobs(*engine, backend);
  }
  return pairing::bench::Run(argc, argv);
}
