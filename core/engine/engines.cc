#include "core/engine/engines.h"

#include <algorithm>
#include <string>

#include "core/engine/jobs.h"
#include "core/engine/workload.h"

namespace pairing::core {
namespace {

CurveInfo Describe(const CurveFacts& curve, const Codec& codec) {
  return {.name = curve.name,
          .family = curve.family,
          .u = curve.u,
          .p = curve.p,
          .r = curve.r,
          .b = curve.b,
          .gt_power = curve.gt_power,
          .embedding_degree = curve.embedding_degree,
          .security_bits = curve.security_bits,
          .security_source = curve.security_source,
          .encodings = {Encoding::kStandard},
          .g1_generator = codec.WritePoint(curve.g1, false),
          .g2_generator = codec.WritePoint(curve.g2, false),
          .scalar_bytes = codec.ScalarBytes(),
          .g1_bytes = codec.PointBytes(Group::kG1, false),
          .g2_bytes = codec.PointBytes(Group::kG2, false),
          .gt_bytes = codec.GtBytes(),
          .g1_compressed_bytes = codec.PointBytes(Group::kG1, true),
          .g2_compressed_bytes = codec.PointBytes(Group::kG2, true)};
}

class CurveEngine final : public Engine {
 public:
  CurveEngine(const CatalogEntry& entry, const EngineOptions& options, Cache& cache)
      : context_(entry, options.backend, options.coordinates, cache), info_(Describe(context_.curve, context_.codec)) {}

  const CurveInfo& info() const override { return info_; }

  JobPtr<std::string> Pair(PairInput input) const override { return NewPairJob(context_, input); }
  JobPtr<std::vector<std::string>> PairBatch(PairsInput input) const override {
    return NewPairBatchJob(context_, std::move(input));
  }
  JobPtr<std::string> PairProduct(PairsInput input) const override {
    return NewPairProductJob(context_, std::move(input));
  }
  JobPtr<std::vector<Verdict>> Check(CheckInput input) const override {
    return NewCheckJob(context_, std::move(input));
  }
  JobPtr<std::vector<std::string>> Multiply(MultiplyInput input) const override {
    return NewMultiplyJob(context_, std::move(input));
  }

  void Run(std::span<const Slice> slices) const override {
    Workload workload(context_);
    for (const Slice& slice : slices) dynamic_cast<Sliceable&>(*slice.job).Run(slice.begin, slice.end, workload);
    workload.Flush();
  }

 private:
  Context context_;
  CurveInfo info_;
};

bool Matches(std::string_view given, std::string_view name) {
  return std::ranges::equal(given, name, [](char typed, char wanted) {
    return (typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed == '-' ? '_' : typed) == wanted;
  });
}

}  // namespace

Engines::Engines(const EngineOptions& options) : backend_(options.backend), cache_(options.cache_bytes) {
  for (const CatalogEntry& entry : Catalog()) engines_.push_back(std::make_unique<CurveEngine>(entry, options, cache_));
}

Result<const Engine*> Engines::Find(std::string_view name) const {
  for (size_t i = 0; i < engines_.size(); ++i) {
    const CurveFacts& curve = *Catalog()[i].facts;
    const auto matches = [&](std::string_view known) { return Matches(name, known); };
    if (matches(curve.name) || std::ranges::any_of(curve.aliases, matches)) return engines_[i].get();
  }
  std::string detail = name.empty() ? "there is no default curve; use one of" : "use one of";
  for (const auto& engine : engines_) detail += (engine == engines_[0] ? " " : ", ") + std::string(engine->info().name);
  if (Matches(name, "bn254")) {
    detail =
        "bn254 names different curves in different libraries: use alt_bn128 for gnark's, arkworks' and Ethereum's, "
        "or bn254_nogami for mcl's and RELIC's";
  } else if (Matches(name, "bn256")) {
    detail =
        "bn256 names different curves in different libraries: use alt_bn128 for go-ethereum's, "
        "or bn256_naehrig for that of golang.org/x/crypto";
  }
  return Error{"curve", Reason::kUnknownCurve, detail};
}

}  // namespace pairing::core
