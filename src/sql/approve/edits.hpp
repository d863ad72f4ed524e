// Builds the text to send from a statement's tokens, with some of them replaced. Comments never reach it.
#pragma once

#include <string>
#include <vector>

#include "sql/syntax/tree.hpp"

namespace sqlscout::sql {

class Edits {
 public:
  explicit Edits(const Syntax& syntax);

  // Edits must not overlap, except that one which lies wholly inside another is dropped.
  void replace(Span span, std::string text) { edits_.push_back({span, std::move(text)}); }
  // Goes straight after the token before `token`, in the order of the calls.
  void insert_before(std::uint32_t token, std::string text) { replace({token, token}, std::move(text)); }

  // Whether the span will read differently from how it was written.
  [[nodiscard]] bool changes(Span span);
  [[nodiscard]] std::string render(Span span);

 private:
  struct Edit {
    Span span;
    std::string text;
  };

  std::vector<Edit>::const_iterator first_edit_from(std::uint32_t token);
  [[nodiscard]] std::string_view gap_before(std::uint32_t token) const;

  const Syntax& syntax_;
  std::vector<Edit> edits_;
  std::size_t sorted_ = 0;
};

}  // namespace sqlscout::sql
