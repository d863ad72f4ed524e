// Measures JSON text and finds its top-level "id" in one pass and constant memory, whether or not the text is valid.
// So a message can be refused before it is parsed, and the refusal still reaches the request that caused it, even when
// the id comes last, as the TypeScript client sends it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sqlscout::server {

class Outline {
 public:
  // The text may arrive in any pieces.
  void feed(std::string_view text);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t deepest() const { return deepest_; }
  [[nodiscard]] std::size_t values() const { return values_; }
  // The id's value as it was written, which need not be JSON.
  [[nodiscard]] const std::string& id() const { return id_; }

 private:
  void take_structure(char c);
  void end_member();

  std::size_t bytes_ = 0;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::size_t values_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_id_ = false;
  std::string token_;  // The top-level key being read, or the id's value.
  std::string id_;
};

}  // namespace sqlscout::server
