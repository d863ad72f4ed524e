#include "host/question_file.hpp"

#include <algorithm>

#include "host/json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// Removes a line from `text`, whichever of LF, CRLF and CR ends it.
std::string_view take_question_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min(text.size(), 1UZ));
  return trim(line);
}

Question question_from_json(std::string_view line, const std::string& key, const std::string& place) {
  const Json written = parse_json(line);
  if (!written.is_object()) {
    fail(ErrorKind::invalid_argument, "{} is not a JSON object. Write each question as one object on one line.", place);
  }
  Json object;
  for (const auto& [name, value] : written.items()) object[to_lower(trim(name))] = value;
  const auto text_of = [&](const Json& value, std::string_view name) {
    if (value.is_null()) return std::string();
    if (!value.is_string()) fail(ErrorKind::invalid_argument, "{}: \"{}\" must hold text.", place, name);
    return std::string(trim(value.get_ref<const std::string&>()));
  };
  const auto text_at = [&](const std::string& name) { return text_of(member(object, name), name); };

  const Json& id = member(object, "id");
  Question question{id.is_number() ? json_line(id) : text_at("id"), text_at(to_lower(key)), text_at("db")};
  if (question.text.empty()) fail(ErrorKind::invalid_argument, "{} has no \"{}\". Add it.", place, key);
  if (const std::string more = text_at("instructions"); !more.empty()) question.text += "\n" + more;
  question.gold.push_back(text_at("sql"));
  for (const Json& sql : member(object, "sql_alternatives")) question.gold.push_back(text_of(sql, "sql_alternatives"));
  std::erase(question.gold, "");
  return question;
}

}  // namespace

std::vector<Question> read_questions(const std::string& path, const std::string& key) {
  const std::string content = read_text_file(path);
  if (content.contains('\0')) fail(ErrorKind::invalid_argument, "{} is not UTF-8 text. Save it again as UTF-8.", path);
  if (trim(content).starts_with('[') && parse_json(content).is_array()) {
    fail(ErrorKind::invalid_argument, "{} is a JSON array. Write one object a line, as jq -c '.[]' does.", path);
  }
  // One object anywhere decides it, so that a stray heading is reported and not asked.
  bool is_json = false;
  for (std::string_view rest = content; !rest.empty() && !is_json;) is_json = take_question_line(rest).starts_with('{');

  std::vector<Question> questions;
  std::string_view rest = content;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_question_line(rest);
    if (line.empty()) continue;
    questions.push_back(is_json ? question_from_json(line, key, fmt::format("Line {} of {}", number, path))
                                : Question{.text = std::string(line)});
    if (questions.back().id.empty()) questions.back().id = std::to_string(number);
  }
  if (questions.empty()) fail(ErrorKind::invalid_argument, "{} holds no questions. Write one a line.", path);
  return questions;
}

}  // namespace sqlscout::host
