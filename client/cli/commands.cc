#include "client/cli/commands.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/line_reader.h"
#include "client/cli/output.h"
#include "client/cli/pair_reader.h"
#include "client/encodings.h"
#include "client/item_error.h"
#include "client/program/multiples.h"
#include "client/program/progress.h"
#include "client/program/scalars.h"
#include "client/status_macros.h"

namespace pairing::client::cli {
namespace {

// How much of a file is in memory at a time. Batches gain nothing from being larger, and progress stays lively.
constexpr size_t kChunkPairs = 1024;
constexpr size_t kChunkBytes = 1 << 20;

using Lines = std::span<const PairLine>;

template <class Request>
Request NewRequest(const Invocation& invocation) {
  Request request;
  request.set_curve(invocation.curve.name());
  request.set_encoding(invocation.encoding);
  return request;
}

template <class Request>
Request NewPairsRequest(const Invocation& invocation, Lines lines) {
  auto request = NewRequest<Request>(invocation);
  for (const PairLine& line : lines) request.mutable_pairs()->MergeFrom(line.pairs);
  if (!invocation.fixed_g2.empty()) request.add_fixed_g2(invocation.fixed_g2);
  return request;
}

// Makes the failure of a request from NewPairsRequest name a line or a flag.
absl::Status Locate(const absl::Status& status, Lines lines) {
  if (const auto error = ParseItemError(status.message(), "fixed_g2")) {
    return {status.code(), absl::StrCat("--fixed_g2", error->rest)};
  }
  return {status.code(), LocatePair(status.message(), "pairs", lines)};
}

absl::StatusOr<PairReader> OpenInput(const Invocation& invocation) {
  PAIRING_ASSIGN_OR_RETURN(LineReader lines,
                           LineReader::Open(invocation.operands.empty() ? "-" : invocation.operands[0]));
  const auto bytes = [&](v1::Group group) { return ResultBytes(invocation.curve, invocation.encoding, group, false); };
  return PairReader(std::move(lines), bytes(v1::GROUP_G1), bytes(v1::GROUP_G2), !invocation.fixed_g2.empty());
}

// What a chunk of lines gives.
struct Results {
  std::string output;
  std::vector<std::string> errors;
  Exit exit = Exit::kDone;
};

absl::StatusOr<Exit> Stream(const Invocation& invocation,
                            absl::StatusOr<Results> (*compute)(const Invocation&, Lines)) {
  PAIRING_ASSIGN_OR_RETURN(PairReader reader, OpenInput(invocation));
  Progress progress;
  Exit exit = Exit::kDone;
  while (true) {
    PAIRING_ASSIGN_OR_RETURN(const std::vector<PairLine> lines, reader.Read(kChunkPairs, kChunkBytes));
    if (lines.empty()) return exit;
    PAIRING_ASSIGN_OR_RETURN(const Results results, compute(invocation, lines));
    progress.Erase();
    PAIRING_RETURN_IF_ERROR(Print(results.output));
    for (const std::string& error : results.errors) PrintError(error);
    exit = std::max(exit, results.exit);
    progress.Show(absl::StrCat(lines.back().number, " lines done"));
  }
}

absl::StatusOr<Results> PairLines(const Invocation& invocation, Lines lines) {
  const auto response = invocation.client.PairBatch(NewPairsRequest<v1::PairBatchRequest>(invocation, lines));
  if (!response.ok()) return Locate(response.status(), lines);
  Results results;
  int next = 0;
  for (const PairLine& line : lines) {
    for (const int end = next + line.pairs.size(); next < end; ++next) {
      results.output += FormatGt(response->gt(next), line.number, invocation.json);
    }
  }
  return results;
}

absl::StatusOr<Results> CheckLines(const Invocation& invocation, Lines lines) {
  auto request = NewRequest<v1::CheckRequest>(invocation);
  for (const PairLine& line : lines) *request.add_equations()->mutable_left() = line.pairs;
  const auto response = invocation.client.Check(std::move(request));
  if (!response.ok()) return absl::Status(response.status().code(), LocateEquation(response.status().message(), lines));

  Results results;
  for (int i = 0; i < response->verdicts_size(); ++i) {
    const v1::Verdict& verdict = response->verdicts(i);
    std::string error;
    if (!verdict.error().empty()) {
      // After the first few, the server gives a reason and no field.
      error = ParseItemError(verdict.error(), "equations")
                  ? LocateEquation(verdict.error(), lines)
                  : absl::StrCat("line ", lines[i].number, ": ", verdict.error());
      results.errors.push_back(error);
    }
    if (!verdict.valid()) results.exit = std::max(results.exit, error.empty() ? Exit::kFalse : Exit::kBadInput);
    results.output += FormatVerdict(verdict.valid(), error, lines[i].number, invocation.json);
  }
  return results;
}

absl::StatusOr<std::vector<std::string>> Multiples(const Invocation& invocation, v1::Group group,
                                                   const std::vector<std::string>& scalars) {
  auto points = MultiplesOfGenerator(invocation.client, invocation.curve, group, scalars);
  if (!points.ok() || invocation.encoding == v1::ENCODING_UNSPECIFIED) return points;
  return FromStandard(invocation.client, invocation.curve, group, *points, invocation.encoding, false);
}

}  // namespace

absl::StatusOr<Exit> Curves(const Invocation& invocation) {
  return Finish(FormatServer(invocation.client.server(), invocation.json));
}

absl::StatusOr<Exit> Random(const Invocation& invocation) {
  PAIRING_ASSIGN_OR_RETURN(Scalars scalars, Scalars::Modulo(invocation.curve.r(), invocation.seed));
  Progress progress;
  for (uint64_t done = 0; done < invocation.count;) {
    std::vector<std::string> a;
    std::vector<std::string> b;
    for (; done < invocation.count && a.size() < kChunkPairs; ++done) {
      a.push_back(scalars.Random());
      b.push_back(scalars.Random());
    }
    PAIRING_ASSIGN_OR_RETURN(const auto g1, Multiples(invocation, v1::GROUP_G1, a));
    PAIRING_ASSIGN_OR_RETURN(const auto g2, Multiples(invocation, v1::GROUP_G2, b));
    std::string output;
    for (size_t i = 0; i < a.size(); ++i) output += FormatPair(g1[i], g2[i], invocation.json);
    progress.Erase();
    PAIRING_RETURN_IF_ERROR(Print(output));
    progress.Show(absl::StrCat(done, " of ", invocation.count, " pairs done"));
  }
  return Exit::kDone;
}

absl::StatusOr<Exit> Pair(const Invocation& invocation) {
  auto request = NewRequest<v1::PairRequest>(invocation);
  PAIRING_ASSIGN_OR_RETURN(*request.mutable_g1(), ParseHex(invocation.operands[0], "G1"));
  PAIRING_ASSIGN_OR_RETURN(*request.mutable_g2(), ParseHex(invocation.operands[1], "G2"));
  request.set_variant(invocation.tate ? v1::VARIANT_TATE : v1::VARIANT_UNSPECIFIED);
  PAIRING_ASSIGN_OR_RETURN(const v1::PairResponse response, invocation.client.Pair(request));
  return Finish(FormatGt(response.gt(), std::nullopt, invocation.json));
}

absl::StatusOr<Exit> Batch(const Invocation& invocation) { return Stream(invocation, PairLines); }

absl::StatusOr<Exit> Product(const Invocation& invocation) {
  PAIRING_ASSIGN_OR_RETURN(PairReader reader, OpenInput(invocation));
  const Client& client = invocation.client;
  Progress progress;
  std::string product;
  while (true) {
    PAIRING_ASSIGN_OR_RETURN(const std::vector<PairLine> lines, reader.Read(kChunkPairs, kChunkBytes));
    if (lines.empty()) break;
    const auto response = client.PairProduct(NewPairsRequest<v1::PairProductRequest>(invocation, lines));
    if (!response.ok()) return Locate(response.status(), lines);
    if (product.empty()) {
      product = response->gt();
    } else {
      PAIRING_ASSIGN_OR_RETURN(
          product, client.Sum(invocation.curve.name(), invocation.encoding, v1::GROUP_GT, {product, response->gt()}));
    }
    progress.Show(absl::StrCat(lines.back().number, " lines done"));
  }
  progress.Erase();
  return Finish(FormatGt(product, std::nullopt, invocation.json));
}

absl::StatusOr<Exit> Check(const Invocation& invocation) { return Stream(invocation, CheckLines); }

}  // namespace pairing::client::cli
