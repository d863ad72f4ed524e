#include "server/outline.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace sqlscout::server {

void Outline::feed(std::string_view text) {
  constexpr std::size_t longest_id = 1024;
  constexpr std::size_t longest_key = 8;
  bytes_ += text.size();
  for (const char c : text) {
    if (escaped_) {
      escaped_ = false;
    } else if (c == '"') {
      in_string_ = !in_string_;
    } else if (in_string_) {
      escaped_ = c == '\\';
    } else if (is_ascii_space(c)) {
      continue;
    } else if (c == '{' || c == '[' || c == '}' || c == ']' || c == ',' || c == ':') {
      take_structure(c);
      continue;
    }
    if (depth_ == 1 && token_.size() < (in_id_ ? longest_id : longest_key)) token_ += c;
  }
}

void Outline::take_structure(char c) {
  if (c == '{' || c == '[') {
    deepest_ = std::max(deepest_, ++depth_);
    ++values_;
  } else if (c == ':') {
    if (depth_ != 1) return;
    in_id_ = token_ == R"("id")";
    token_.clear();
  } else {
    if (depth_ == 1) end_member();
    if (c == ',') ++values_;
    if (c != ',' && depth_ > 0) --depth_;
  }
}

void Outline::end_member() {
  if (in_id_) id_ = token_;
  in_id_ = false;
  token_.clear();
}

}  // namespace sqlscout::server
