// Finds what a name is about. In English and in Chinese a name's last word says what it holds: "reset_token" is a
// token, and "token_count" is a count.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sqlscout::sql {

// Lower-case words joined by "_", without closing digits: "userPassword2" gives "user_password".
std::string words_of(std::string_view name);

// The part of a comment that names the thing: "Hash of the password (bcrypt)" gives "the_password".
std::string subject_of(std::string_view comment);

class Phrases {
 public:
  // Phrases have spaces between them and none inside: "apikey" finds api_key too. One that starts with "*" is also
  // found at the end of a longer word. The text must be a literal.
  explicit Phrases(std::string_view phrases);

  // What comes before the phrase that `words` ends with.
  [[nodiscard]] std::optional<std::string_view> before_ending(std::string_view words) const;
  [[nodiscard]] bool ends(std::string_view words) const { return before_ending(words).has_value(); }
  [[nodiscard]] bool is(std::string_view words) const;
  // The same as before_ending, looking past any `trailers`: with "hash" among them, "password_hash" is a password.
  [[nodiscard]] std::optional<std::string_view> before_ending(std::string_view words, const Phrases& trailers) const;

 private:
  std::array<std::vector<std::string_view>, 64> by_last_byte_;
};

}  // namespace sqlscout::sql
