#include "client/client.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/split.h"
#include "client/status_macros.h"

namespace pairing::client {
namespace {

// A verdict that holds a reason alone. The few whole messages fit in the room that the limit on entries leaves.
constexpr size_t kVerdictBytes = 32;

std::string CanonicalName(absl::string_view name) {
  std::string canonical = absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"-", "_"}});
  if (canonical == "bn128") return "alt_bn128";
  if (canonical == "bls12381") return "bls12_381";
  return canonical;
}

template <class Response>
absl::StatusOr<Response> CallOnce(const Connection& connection, const google::protobuf::Message& request) {
  Response response;
  PAIRING_RETURN_IF_ERROR(connection.Call(request, response));
  return response;
}

}  // namespace

absl::StatusOr<Client> Client::Connect(const Options& options) {
  PAIRING_ASSIGN_OR_RETURN(Connection connection, Connection::Open(options));
  PAIRING_ASSIGN_OR_RETURN(auto server, CallOnce<v1::ListCurvesResponse>(connection, v1::ListCurvesRequest()));
  return Client(std::move(connection), std::move(server));
}

absl::StatusOr<v1::Curve> Client::FindCurve(absl::string_view name) const {
  const std::string canonical = CanonicalName(name);
  for (const v1::Curve& curve : server_.curves()) {
    if (curve.name() == canonical) return curve;
  }
  // The server's refusal says which name to use. Protobuf would not send a name that is not UTF-8.
  v1::PairRequest request;
  request.set_curve(absl::CHexEscape(name));
  PAIRING_RETURN_IF_ERROR(Pair(request).status());
  return absl::InternalError("the server answered a request that has no points");
}

absl::StatusOr<v1::PairResponse> Client::Pair(const v1::PairRequest& request) const {
  return CallOnce<v1::PairResponse>(connection_, request);
}

absl::StatusOr<v1::PairProductResponse> Client::PairProduct(const v1::PairProductRequest& request) const {
  const v1::Limits& limits = server_.limits();
  if (!Fits(CostOfRequest(request), limits)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("pairs: TOO_LARGE: a product cannot be split over calls, and a call holds at most ",
                     limits.max_entries(), " entries in ", limits.max_request_bytes(), " bytes"));
  }
  return CallOnce<v1::PairProductResponse>(connection_, request);
}

absl::StatusOr<v1::PairBatchResponse> Client::PairBatch(v1::PairBatchRequest request) const {
  PAIRING_ASSIGN_OR_RETURN(const v1::Curve curve, FindCurve(request.curve()));
  return CallInPieces<v1::PairBatchResponse>(connection_, server_.limits(), request, *request.mutable_pairs(), "pairs",
                                             curve.sizes().gt());
}

absl::StatusOr<v1::CheckResponse> Client::Check(v1::CheckRequest request) const {
  return CallInPieces<v1::CheckResponse>(connection_, server_.limits(), request, *request.mutable_equations(),
                                         "equations", kVerdictBytes);
}

absl::StatusOr<v1::MultiplyResponse> Client::Multiply(v1::MultiplyRequest request) const {
  PAIRING_ASSIGN_OR_RETURN(const v1::Curve curve, FindCurve(request.curve()));
  const size_t element_bytes = request.group() == v1::GROUP_G1 ? curve.sizes().g1() : curve.sizes().g2();
  return CallInPieces<v1::MultiplyResponse>(connection_, server_.limits(), request, *request.mutable_terms(), "terms",
                                            element_bytes);
}

}  // namespace pairing::client
