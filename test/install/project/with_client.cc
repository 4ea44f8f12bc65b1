// Usage: pair CURVE G1 G2 SERVER
#include "client/client.h"
#include "hex.h"

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  pairing::v1::PairRequest request;
  request.set_curve(argv[1]);
  request.set_g1(FromHex(argv[2]));
  request.set_g2(FromHex(argv[3]));

  const auto client = pairing::client::Client::Connect({.servers = {argv[4]}}).value();
  PrintHex(client.Pair(request).value().gt());
}
