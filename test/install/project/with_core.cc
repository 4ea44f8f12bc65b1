// Usage: pair CURVE G1 G2
#include "core/engine/engines.h"
#include "hex.h"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const std::string g1 = FromHex(argv[2]);
  const std::string g2 = FromHex(argv[3]);

  const pairing::core::Engines engines;
  const auto* engine = std::get<const pairing::core::Engine*>(engines.Find(argv[1]));
  PrintHex(std::get<std::string>(engine->Finish(engine->Pair({.g1 = g1, .g2 = g2}))));
}
