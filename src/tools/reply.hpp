// One tool's reply, as text or as JSON, held to the byte limit. A reply is a head, a list of items and a footer:
//
//   id,name                       {"ok":true,"columns":[...],"rows":[
//   1,Ada                         [1,"Ada"]
//   warning: ...                  ],"warnings":["..."],
//   truncated: ...                "truncated":true,"rest":"..."}
//
// A tool writes the head and the items straight into body(). Warnings often arrive after the items, so it is
// finish() that drops items from the end until all fits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace sqlscout::tools {

enum class Format : std::uint8_t { text, json };

// What a cut reply says.
struct Cut {
  std::string advice;  // What is missing, and how to get it.
  std::string cursor;  // For tools that page.
};

class Reply {
 public:
  Reply(Format format, std::size_t limit);

  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] bool is_json() const { return format_ == Format::json; }
  [[nodiscard]] std::size_t limit() const { return limit_; }

  // Text is whole lines, each with its newline. In a JSON head, each member starts with a comma.
  std::string& body() { return body_; }
  // Ends the head. `name` is the list's key in JSON.
  void begin_list(std::string_view name);
  void begin_item();
  // False when the reply is full, and further items would be wasted.
  bool end_item();
  // Empties the body and keeps the advice.
  void restart();

  // Together they take at most half of the reply.
  void warn(std::string_view message) { advise(warnings_, "warning: ", message); }
  void notice(std::string_view message) { advise(notices_, "notice: ", message); }
  [[nodiscard]] bool has_warnings() const { return !warnings_.empty(); }

  // Says how to word a cut, given the number of items shown. It is called from finish(), so it must own its data.
  void when_cut(std::function<Cut(std::size_t shown)> explain) { explain_ = std::move(explain); }
  // The tool itself left something out.
  void mark_cut() { cut_ = true; }
  [[nodiscard]] bool is_cut() const { return cut_; }

  // False when finish() would have to drop every item: the tool should restart and write less.
  [[nodiscard]] bool holds_first_item() const;

  std::string finish();

 private:
  void advise(std::string& list, std::string_view label, std::string_view message);
  [[nodiscard]] std::size_t end_of(std::size_t items) const;
  [[nodiscard]] std::string footer(std::size_t shown, bool cut) const;

  Format format_;
  std::size_t limit_;
  std::string body_;
  std::vector<std::size_t> ends_;  // Of the head, then of each item.
  std::string warnings_;           // Both are already in the reply's format.
  std::string notices_;
  std::function<Cut(std::size_t)> explain_;
  bool cut_ = false;
  bool advice_cut_ = false;
};

// The whole reply for a failed call.
std::string render_failure(const Error& error, Format format, std::size_t limit);

// The greatest number up to `most` for which `fits` holds, or 0. Leaves behind whatever `fits` wrote for that number.
std::size_t largest_fitting(std::size_t most, const std::function<bool(std::size_t)>& fits);

}  // namespace sqlscout::tools
