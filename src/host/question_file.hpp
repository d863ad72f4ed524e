// The files of `ask --batch` and `eval`: JSON lines, or one plain question a line.
#pragma once

#include <string>
#include <vector>

namespace sqlscout::host {

struct Question {
  std::string id;    // Its own, or else the number of its line.
  std::string text;  // With its instructions.
  std::string database;
  std::vector<std::string> gold;  // Queries that answer it.
};

// At least one. `key` is the member that holds a question. A fault anywhere fails the whole file, naming the line.
std::vector<Question> read_questions(const std::string& path, const std::string& key = "question");

}  // namespace sqlscout::host
