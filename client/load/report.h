#pragma once

#include <string>
#include <vector>

#include "client/load/runner.h"
#include "client/load/workload.h"

namespace pairing::client::load {

std::string ProgressLine(const Outcome& outcome);
std::string TextReport(const std::vector<Workload>& workloads, const Outcome& outcome);
std::string JsonReport(const std::vector<Workload>& workloads, const Outcome& outcome);

}  // namespace pairing::client::load
