#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/engine/staged_job.h"
#include "core/protocol/statements.h"

// The job behind each method of Engine. `codec` is that of the input's encoding.
namespace pairing::core {

using Elements = std::vector<std::string>;

JobPtr<std::string> NewPairJob(const Context& context, const Codec& codec, const PairInput& input);
JobPtr<Elements> NewPairBatchJob(const Context& context, const Codec& codec, const PairsInput& input);
JobPtr<std::string> NewPairProductJob(const Context& context, const Codec& codec, const PairsInput& input);

JobPtr<Elements> NewMultiplyJob(const Context& context, const Codec& codec, MultiplyInput input);
JobPtr<std::string> NewMultiplySumJob(const Context& context, const Codec& codec, MultiplySumInput input);
JobPtr<Elements> NewHashJob(const Context& context, const Codec& codec, HashInput input);
JobPtr<Elements> NewConvertJob(const Context& context, const Codec& codec, const ConvertInput& input);

JobPtr<std::vector<Verdict>> NewVerifyJob(const Context& context, const Codec& codec,
                                          std::unique_ptr<Statements> statements);

Error UnsupportedEncoding(const Context& context, std::string field);

}  // namespace pairing::core
