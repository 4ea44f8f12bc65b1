#pragma once

#include <cstddef>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/connection.h"
#include "client/cost.h"
#include "client/item_error.h"
#include "pairing/v1/pairing.pb.h"

namespace pairing::client {

// Sends a request whose items are independent, in pieces that fit `limits`, and joins the responses.
//
// `list` is the field of `request` that holds the items, under the name `list_name`; it is overwritten. Every piece
// repeats the other fields. The response has one list, with a result of at most `result_bytes` for each item.
template <class Response, class Item>
absl::StatusOr<Response> CallInPieces(const Connection& connection, v1::Limits limits,
                                      const google::protobuf::Message& request,
                                      google::protobuf::RepeatedPtrField<Item>& list, absl::string_view list_name,
                                      size_t result_bytes) {
  google::protobuf::RepeatedPtrField<Item> items;
  items.Swap(&list);
  const Cost other_fields = CostOfRequest(request);

  Response whole;
  int done = 0;
  while (true) {
    // An empty list, and an item that is too large alone, go out all the same: the server words the refusal.
    list.Clear();
    Cost cost = other_fields;
    for (int i = done; i < items.size(); ++i) {
      const Cost with_item = cost + CostOfItem(items[i], result_bytes);
      if (i > done && !Fits(with_item, limits)) break;
      cost = with_item;
      *list.Add() = items[i];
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
    if (CountEntries(piece) != static_cast<size_t>(list.size())) {
      return absl::InternalError("the server did not send one result for each item");
    }

    if constexpr (requires { piece.verdicts(); }) {
      for (v1::Verdict& verdict : *piece.mutable_verdicts()) {
        if (!verdict.error().empty()) verdict.set_error(ShiftIndex(verdict.error(), list_name, done));
      }
    }
    whole.MergeFrom(piece);
    done += list.size();
    if (done == items.size()) return whole;
  }
}

}  // namespace pairing::client
