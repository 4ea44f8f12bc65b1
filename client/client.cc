#include "client/client.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "client/encodings.h"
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
  return CallInPieces<v1::MultiplyResponse>(
      connection_, server_.limits(), request, *request.mutable_terms(), "terms",
      ResultBytes(curve, request.encoding(), request.group(), request.compressed()));
}

absl::StatusOr<v1::HashToCurveResponse> Client::HashToCurve(v1::HashToCurveRequest request) const {
  PAIRING_ASSIGN_OR_RETURN(const v1::Curve curve, FindCurve(request.curve()));
  return CallInPieces<v1::HashToCurveResponse>(
      connection_, server_.limits(), request, *request.mutable_messages(), "messages",
      ResultBytes(curve, request.encoding(), request.group(), request.compressed()));
}

absl::StatusOr<v1::ConvertResponse> Client::Convert(v1::ConvertRequest request) const {
  PAIRING_ASSIGN_OR_RETURN(const v1::Curve curve, FindCurve(request.curve()));
  return CallInPieces<v1::ConvertResponse>(
      connection_, server_.limits(), request, *request.mutable_elements(), "elements",
      ResultBytes(curve, request.to_encoding(), request.group(), request.compressed()));
}

absl::StatusOr<v1::VerifyGroth16Response> Client::VerifyGroth16(v1::VerifyGroth16Request request) const {
  return CallInPieces<v1::VerifyGroth16Response>(connection_, server_.limits(), request, *request.mutable_proofs(),
                                                 "proofs", kVerdictBytes);
}

absl::StatusOr<v1::VerifyBlsResponse> Client::VerifyBls(v1::VerifyBlsRequest request) const {
  return CallInPieces<v1::VerifyBlsResponse>(connection_, server_.limits(), request, *request.mutable_items(), "items",
                                             kVerdictBytes);
}

absl::StatusOr<v1::VerifyKzgResponse> Client::VerifyKzg(v1::VerifyKzgRequest request) const {
  return CallInPieces<v1::VerifyKzgResponse>(connection_, server_.limits(), request, *request.mutable_openings(),
                                             "openings", kVerdictBytes);
}

absl::StatusOr<v1::PairProductResponse> Client::PairProduct(v1::PairProductRequest request) const {
  std::vector<std::string> parts;
  const auto keep = [&parts](const v1::PairProductResponse& piece, int) {
    parts.push_back(piece.gt());
    return absl::OkStatus();
  };
  PAIRING_RETURN_IF_ERROR(ForEachPiece<v1::PairProductResponse>(connection_, server_.limits(), request,
                                                                *request.mutable_pairs(), "pairs", 0, keep));
  if (parts.size() > 1) {
    PAIRING_ASSIGN_OR_RETURN(parts[0], Sum(request.curve(), request.encoding(), v1::GROUP_GT, parts));
  }
  v1::PairProductResponse response;
  response.set_gt(parts[0]);
  return response;
}

absl::StatusOr<v1::MultiplySumResponse> Client::MultiplySum(v1::MultiplySumRequest request) const {
  const size_t terms = request.terms_size();
  std::vector<std::string> parts;
  const auto keep = [&parts](const v1::MultiplySumResponse& piece, int) {
    parts.push_back(piece.element());
    return absl::OkStatus();
  };
  PAIRING_RETURN_IF_ERROR(ForEachPiece<v1::MultiplySumResponse>(connection_, server_.limits(), request,
                                                                *request.mutable_terms(), "terms", 0, keep));
  // Summing the parts would then never end.
  if (terms > 1 && parts.size() == terms) {
    return absl::ResourceExhaustedError("terms: TOO_LARGE: the server's limits allow no call of two terms");
  }
  if (parts.size() > 1) {
    PAIRING_ASSIGN_OR_RETURN(parts[0],
                             Sum(request.curve(), request.encoding(), request.group(), parts, request.compressed()));
  }
  v1::MultiplySumResponse response;
  response.set_element(parts[0]);
  return response;
}

absl::StatusOr<std::string> Client::Sum(absl::string_view curve, v1::Encoding encoding, v1::Group group,
                                        const std::vector<std::string>& elements, bool compressed) const {
  PAIRING_ASSIGN_OR_RETURN(const v1::Curve found, FindCurve(curve));
  v1::MultiplySumRequest request;
  request.set_curve(found.name());
  request.set_encoding(encoding);
  request.set_group(group);
  request.set_compressed(compressed);
  for (const std::string& element : elements) {
    v1::Term& term = *request.add_terms();
    term.set_element(element);
    term.set_scalar(ScalarOne(found, encoding));
  }
  PAIRING_ASSIGN_OR_RETURN(const v1::MultiplySumResponse response, MultiplySum(std::move(request)));
  return response.element();
}

}  // namespace pairing::client
