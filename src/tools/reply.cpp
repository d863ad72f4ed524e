#include "tools/reply.hpp"

#include <algorithm>

#include "support/json_text.hpp"
#include "support/text.hpp"
#include "tools/lines.hpp"

namespace sqlscout::tools {

Reply::Reply(Format format, std::size_t limit) : format_(format), limit_(limit) { restart(); }

void Reply::restart() {
  body_ = is_json() ? R"({"ok":true)" : "";
  ends_.clear();
}

void Reply::begin_list(std::string_view name) {
  if (is_json()) body_.append(",\"").append(name).append("\":[");
  ends_.push_back(body_.size());
}

void Reply::begin_item() {
  if (is_json() && ends_.size() > 1) body_ += ',';
}

bool Reply::end_item() {
  ends_.push_back(body_.size());
  return body_.size() <= limit_ + 1;  // The last newline is not sent.
}

void Reply::advise(std::string& list, std::string_view label, std::string_view message) {
  const auto entry_of = [&](std::size_t bytes) {
    std::string entry(is_json() ? "," : label);
    if (is_json()) {
      append_json_string(entry, shortened(message, bytes));
    } else {
      append_one_line(entry, shortened(message, bytes));
      entry += '\n';
    }
    return entry;
  };
  std::string entry = entry_of(message.size());
  if (list.contains(entry)) return;
  constexpr std::size_t small_reply = 1000;  // Below this, the wording of a cut needs much of the space.
  const std::size_t room = limit_ / (limit_ < small_reply ? 4 : 2) - warnings_.size() - notices_.size();
  if (entry.size() > room) {
    constexpr std::size_t shortest_useful = 40;
    advice_cut_ = true;
    const auto fits = [&](std::size_t bytes) { return (entry = entry_of(bytes)).size() <= room; };
    if (largest_fitting(room, fits) < shortest_useful) return;
  }
  list += entry;
}

std::size_t Reply::end_of(std::size_t items) const { return ends_.empty() ? body_.size() : ends_[items]; }

std::string Reply::footer(std::size_t shown, bool cut) const {
  Cut rest = cut && explain_ ? explain_(shown) : Cut{};
  if (advice_cut_) rest.advice += cut ? " More advice did not fit." : "More advice did not fit. Act on this first.";
  cut = cut || advice_cut_;

  if (!is_json()) {
    std::string text = warnings_ + notices_;
    if (cut) {
      append_one_line(text.append("truncated: "), rest.advice);
      text += '\n';
    }
    return text;
  }
  std::string text = ends_.empty() ? "" : "]";
  text.append(cut ? R"(,"truncated":true)" : R"(,"truncated":false)");
  if (cut) append_json_string(text.append(R"(,"rest":)"), rest.advice);
  if (!rest.cursor.empty()) append_json_string(text.append(R"(,"cursor":)"), rest.cursor);
  if (!notices_.empty()) text.append(R"(,"notices":[)").append(notices_, 1).append("]");
  return text.append(R"(,"warnings":[)").append(warnings_, warnings_.empty() ? 0 : 1).append("]}");
}

bool Reply::holds_first_item() const {
  const std::size_t items = ends_.empty() ? 0 : ends_.size() - 1;
  const std::size_t first = std::min<std::size_t>(items, 1);
  const std::size_t allowed = limit_ + (is_json() ? 0 : 1);
  return end_of(items) + footer(items, cut_).size() <= allowed || end_of(first) + footer(first, true).size() <= allowed;
}

std::string Reply::finish() {
  const std::size_t allowed = limit_ + (is_json() ? 0 : 1);
  std::size_t shown = ends_.empty() ? 0 : ends_.size() - 1;
  std::string ending = footer(shown, cut_);
  while (end_of(shown) + ending.size() > allowed) {
    if (shown == 0) fail(ErrorKind::configuration, "No reply fits {} bytes. Raise SQLSCOUT_MAX_RESULT_BYTES.", limit_);
    cut_ = true;
    ending = footer(--shown, cut_);
  }
  cut_ = cut_ || advice_cut_;
  body_.resize(end_of(shown));
  body_ += ending;
  if (body_.ends_with('\n')) body_.pop_back();
  return std::move(body_);
}

std::string render_failure(const Error& error, Format format, std::size_t limit) {
  const std::string whole = reworded(error.what());
  std::string text;
  const auto write = [&](std::size_t bytes) {
    // The cause is at the start of a message and the next step at its end, so the middle goes.
    std::string message = whole;
    if (bytes < whole.size()) {
      const std::size_t tail = utf8_prefix(whole, whole.size() - bytes / 2).size();
      message = fmt::format("{} [truncated] {}", utf8_prefix(whole, bytes / 2), std::string_view(whole).substr(tail));
    }
    if (format == Format::json) {
      text = fmt::format(R"({{"ok":false,"error":{{"kind":"{}","message":)", name_of(error.kind()));
      append_json_string(text, message);
      text += "}}";
    } else {
      text = fmt::format("error ({}): ", name_of(error.kind()));
      append_one_line(text, message);
    }
    return text.size() <= limit;
  };
  largest_fitting(std::min(whole.size(), limit), write);
  return text;
}

std::size_t largest_fitting(std::size_t most, const std::function<bool(std::size_t)>& fits) {
  if (fits(most)) return most;
  std::size_t low = 0;
  while (low + 1 < most) {
    const std::size_t middle = low + (most - low) / 2;
    (fits(middle) ? low : most) = middle;
  }
  fits(low);
  return low;
}

}  // namespace sqlscout::tools
