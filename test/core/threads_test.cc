// Every kind of job, with its slices on several threads at once. It is meant for ThreadSanitizer.
#include <atomic>
#include <thread>

#include "test/core/engine_fixture.h"

namespace pairing::core {
namespace {

class ThreadsTest : public EngineTest {
 protected:
  // Three threads take one unit at a time.
  template <class T>
  Result<T> InParallel(JobPtr<T> job) const {
    while (const std::optional<Stage> stage = job->NextStage()) {
      std::atomic<size_t> next = 0;
      std::array<std::jthread, 3> threads;
      for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
          for (size_t unit = next++; unit < stage->units; unit = next++) engine_.Run({{{job.get(), unit, unit + 1}}});
        });
      }
    }
    return job->TakeResult();
  }
};

TEST_P(ThreadsTest, SlicesShareTheirJobAndTheCacheSafely) {
  std::vector<PointPair> live = PairsOf(vectors_["pairings"]), on_fixed;
  live.resize(20);
  std::vector<Bytes> fixed;
  std::vector<Term> terms;
  std::vector<Equation> equations = {{live, live}};
  for (const PointPair& pair : live) {
    on_fixed.push_back({pair.g1, static_cast<uint32_t>(fixed.size())});
    terms.push_back({pair.g1, Hex(vectors_["pairings"][fixed.size()]["b"])});
    fixed.push_back(std::get<Bytes>(pair.g2));
    equations.push_back({{pair}, {on_fixed.back()}});
  }
  for (const std::vector<PointPair>& pairs : {live, on_fixed}) {
    EXPECT_EQ(test::ToHex(ValueOf(InParallel(engine_.PairProduct({.pairs = pairs, .fixed_g2 = fixed})))),
              vectors_["product_of_first_20"]);
  }
  EXPECT_EQ(test::ToHex(ValueOf(InParallel(engine_.MultiplySum({.terms = terms})))), vectors_["g1_sum_of_b_times_g1"]);
  for (const Verdict& verdict : ValueOf(InParallel(engine_.Check({.equations = equations, .fixed_g2 = fixed})))) {
    EXPECT_TRUE(verdict.valid);
  }
  live[7].g1 = live[13].g1 = "";
  EXPECT_EQ(RefusalOf(InParallel(engine_.PairBatch({.pairs = live, .fixed_g2 = {}}))), "pairs[7].g1: WRONG_LENGTH");
}

INSTANTIATE_TEST_SUITE_P(, ThreadsTest, testing::ValuesIn(OnTheFastestBackend()), NameOf);

}  // namespace
}  // namespace pairing::core
