#pragma once

#include <optional>

#include "core/encoding/codec.h"
#include "core/engine/backend.h"
#include "core/engine/cache.h"
#include "core/engine/catalog.h"
#include "core/engine/costs.h"
#include "core/engine/dispatcher.h"
#include "core/engine/validator.h"

namespace pairing::core {

// All that the jobs of one engine work with.
struct Context {
  Context(const CatalogEntry& entry, Backend backend, std::optional<Coordinates> coordinates, Cache& shared_cache)
      : curve(*entry.facts),
        codec(curve),
        dispatcher(curve, entry.ScalarOn(backend), entry.On(backend), coordinates),
        validator(curve, codec, dispatcher),
        costs(MeasureCosts(curve, dispatcher)),
        cache(shared_cache) {}
  Context(const Context&) = delete;

  const CurveFacts& curve;
  Codec codec;
  Dispatcher dispatcher;
  Validator validator;
  Costs costs;
  Cache& cache;
};

}  // namespace pairing::core
