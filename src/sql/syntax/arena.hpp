// Memory for the many small nodes of one query, released all at once. Destructors never run, so a node may hold only
// views, pointers and Lists.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <string_view>
#include <vector>

namespace sqlscout::sql {

template <class T>
using List = std::pmr::vector<T>;

class Arena : public std::pmr::monotonic_buffer_resource {
 public:
  Arena() : monotonic_buffer_resource(typical_query_bytes) {}

  // A node that holds Lists takes the arena in its constructor.
  template <class T>
  T& make() {
    void* const memory = allocate(sizeof(T), alignof(T));
    if constexpr (std::is_aggregate_v<T>) {
      return *new (memory) T{};
    } else {
      return *new (memory) T(this);
    }
  }

  std::string_view keep(std::string_view text) {
    auto* const copy = static_cast<char*>(allocate(text.size() + 1, 1));
    std::ranges::copy(text, copy);
    return {copy, text.size()};
  }

 private:
  static constexpr std::size_t typical_query_bytes = 16'384;
};

}  // namespace sqlscout::sql
