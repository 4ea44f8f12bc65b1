#include "core/engine/cache.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <stdexcept>
#include <string>

#include "core/batch/validator.h"
#include "core/kernel/secret.h"

namespace pairing::core {

Cache::Cache(size_t capacity_bytes) : capacity_bytes_(capacity_bytes) {
  if (RAND_priv_bytes(secret_.data(), static_cast<int>(secret_.size())) != 1) {
    throw std::runtime_error("the system's random generator failed");
  }
}

Cache::Key Cache::KeyFor(std::string_view curve, Encoding encoding, std::string_view kind, Bytes bytes) const {
  std::string message(curve);
  message.append({'\0', static_cast<char>(encoding)}).append(kind).append(1, '\0').append(bytes);
  Key key;
  if (HMAC(EVP_sha256(), secret_.data(), static_cast<int>(secret_.size()),
           reinterpret_cast<const unsigned char*>(message.data()), message.size(), key.data(), nullptr) == nullptr) {
    throw std::runtime_error("HMAC-SHA-256 failed");
  }
  Declassify(key.data(), key.size());
  return key;
}

std::shared_ptr<const KeptPoint> Cache::Find(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) {
    ++stats_.misses;
    return nullptr;
  }
  ++stats_.hits;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->value;
}

void Cache::Insert(const Key& key, std::shared_ptr<const KeptPoint> value) {
  std::list<Entry> evicted;  // Wiped and freed after the lock is released.
  const std::lock_guard lock(mutex_);
  const size_t bytes = kBytesPerEntry + (value->point.size() + value->lines.size()) * sizeof(Limb);
  if (bytes > capacity_bytes_ || index_.contains(key)) return;
  while (stats_.bytes + bytes > capacity_bytes_) {
    stats_.bytes -= entries_.back().bytes;
    index_.erase(entries_.back().key);
    evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
  }
  entries_.push_front({key, std::move(value), bytes});
  index_[key] = entries_.begin();
  stats_.bytes += bytes;
}

CacheStats Cache::stats() const {
  const std::lock_guard lock(mutex_);
  return stats_;
}

}  // namespace pairing::core
