#include "core/protocol/statements.h"

#include <algorithm>

namespace pairing::core {

const Error* Input::error() const {
  return candidate && candidate->error() ? &*candidate->error() : std::get_if<Error>(&value);
}

std::span<const Limb> Input::limbs() {
  if (kept) return kept->point;
  if (!candidate) return std::get<Limbs>(value);
  return may_wait && pending() ? candidate->curve_point() : candidate->element();
}

std::vector<FixedPoint> ListFixedG2(std::span<const Bytes> fixed_g2) {
  std::vector<FixedPoint> points;
  for (const Bytes bytes : fixed_g2) points.push_back({Indexed("fixed_g2", points.size()), bytes});
  return points;
}

Statements::Statements(const Codec& codec, const char* list_name, size_t count) : list(list_name), codec_(codec) {
  if (count == 0) refusal = EmptyList(list);
  items.reserve(count);
}

std::optional<Error> Statements::FirstError(const Item& item) {
  for (const auto& [name, index, member, input] : item.fields) {
    if (const Error* error = input->error()) {
      return Within(index ? Indexed(name, *index) : name, member != nullptr ? Within(member, *error) : *error);
    }
  }
  return item.error;
}

Input* Statements::Intern(Input::Role role, Group group, Bytes bytes) {
  Input*& input = interned_[{role, group, bytes}];
  const bool is_new = input == nullptr;
  if (is_new) input = &inputs.emplace_back(Input{role, group, bytes});
  input->may_wait = is_new && role == Input::Role::kPoint && group == Group::kG2;
  return input;
}

void Statements::FixGenerator() {
  generator_ = codec_.Write(Group::kG2, codec_.curve().g2);
  fixed_points.push_back({"", generator_});
}

bool Statements::EqualUpToSign(std::span<const Limb> a, std::span<const Limb> b) {
  return std::ranges::equal(a.first(a.size() / 2), b.first(b.size() / 2));
}

}  // namespace pairing::core
