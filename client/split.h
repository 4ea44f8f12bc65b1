#pragma once

#include <cstddef>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/connection.h"
#include "client/cost.h"
#include "client/item_error.h"
#include "client/status_macros.h"
#include "pairing/v1/pairing.pb.h"

namespace pairing::client {

// Sends a request in pieces that fit `limits`, and passes each response to `take`, which returns a status, with the
// position of the piece's first item.
//
// `list` is the field of `request` that holds the items, under the name `list_name`; it is overwritten. Every piece
// repeats the other fields. An item adds at most `result_bytes` to the response.
template <class Response, class Item, class Take>
absl::Status ForEachPiece(const Connection& connection, v1::Limits limits, const google::protobuf::Message& request,
                          google::protobuf::RepeatedPtrField<Item>& list, absl::string_view list_name,
                          size_t result_bytes, Take take) {
  google::protobuf::RepeatedPtrField<Item> items;
  items.Swap(&list);
  const Cost other_fields = CostOfRequest(request);

  int done = 0;
  while (true) {
    // An empty list, and an item that passes a limit alone, go out all the same: the server words the refusal.
    list.Clear();
    Cost cost = other_fields;
    for (int i = done; i < items.size(); ++i) {
      const Cost with_item = cost + CostOfItem(items[i], result_bytes);
      if (i > done && !Fits(with_item, limits)) break;
      cost = with_item;
      *list.Add() = items[i];
    }
    // Except past this limit, where the server's gRPC may reset the stream and give no cause.
    if (cost.request_bytes > limits.max_request_bytes()) {
      return absl::ResourceExhaustedError(absl::StrCat(list_name, "[", done,
                                                       "]: TOO_LARGE: a request for it alone has ", cost.request_bytes,
                                                       " bytes, and the limit is ", limits.max_request_bytes()));
    }

    Response piece;
    const absl::Status status = connection.Call(request, piece);
    if (absl::IsResourceExhausted(status) && !absl::StartsWith(status.message(), "fixed_g2")) {
      if (list.size() <= 1) {
        return absl::ResourceExhaustedError(absl::StrCat(list_name, "[", done, "]: ", status.message()));
      }
      // Only the server can estimate a call's time. It refuses before any arithmetic, so halving costs little.
      limits.set_max_entries(other_fields.entries + (cost.entries - other_fields.entries) / 2);
      continue;
    }
    if (!status.ok()) return absl::Status(status.code(), ShiftIndex(status.message(), list_name, done));
    PAIRING_RETURN_IF_ERROR(take(piece, done));
    done += list.size();
    if (done == items.size()) return absl::OkStatus();
  }
}

// The same for an RPC whose response is one list, with a result for each item. It joins the responses.
template <class Response, class Item>
absl::StatusOr<Response> CallInPieces(const Connection& connection, const v1::Limits& limits,
                                      const google::protobuf::Message& request,
                                      google::protobuf::RepeatedPtrField<Item>& list, absl::string_view list_name,
                                      size_t result_bytes) {
  Response whole;
  const auto join = [&](Response& piece, int first) {
    if (CountEntries(piece) != static_cast<size_t>(list.size())) {
      return absl::InternalError("the server did not send one result for each item");
    }
    if constexpr (requires { piece.verdicts(); }) {
      for (v1::Verdict& verdict : *piece.mutable_verdicts()) {
        if (!verdict.error().empty()) verdict.set_error(ShiftIndex(verdict.error(), list_name, first));
      }
    }
    whole.MergeFrom(piece);
    return absl::OkStatus();
  };
  PAIRING_RETURN_IF_ERROR(ForEachPiece<Response>(connection, limits, request, list, list_name, result_bytes, join));
  return whole;
}

}  // namespace pairing::client
