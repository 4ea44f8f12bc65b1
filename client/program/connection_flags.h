#pragma once

#include "client/options.h"

namespace pairing::client {

// From --server, --timeout, --allow_plaintext and the TLS flags.
Options OptionsFromFlags();

}  // namespace pairing::client
