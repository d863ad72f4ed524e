#include "cli/line_editor.hpp"

#include <histedit.h>
#include <unistd.h>

#include <clocale>
#include <filesystem>
#include <iostream>
#include <utility>

#include "cli/console.hpp"
#include "support/atomic_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/state_folder.hpp"
#include "support/text.hpp"

namespace sqlscout::cli {
namespace {

constexpr std::size_t history_lines_kept = 1000;
constexpr std::string_view history_heading = "sqlscout history 1";

std::string history_path() { return state_folder() + "/history"; }

std::vector<std::string> read_history_file() {
  std::error_code unreadable;
  if (!std::filesystem::exists(history_path(), unreadable)) return {};
  std::vector<std::string> lines = split(read_text_file(history_path()), '\n');
  if (lines.empty() || lines.front() != history_heading) {
    fail(ErrorKind::configuration, "{} is damaged, or from another version. Move it away.", history_path());
  }
  lines.erase(lines.begin());
  return lines;
}

// libedit's own saving would drop the lines of another chat, and all of them on a full disk.
void add_to_history_file(const std::string& line) {
  std::vector<std::string> lines = read_history_file();
  std::erase(lines, line);
  lines.push_back(line);
  make_private_folders(state_folder());
  const AtomicFile file(history_path(), 0600);
  file.write(fmt::format("{}\n{}\n", history_heading,
                         join(std::span(lines).last(std::min(lines.size(), history_lines_kept)), "\n")));
  file.commit();
}

}  // namespace

class LineEditor::Terminal {
 public:
  explicit Terminal(bool keeps_history) : keeps_history_(keeps_history) {
    // libedit drops what its locale cannot spell, and sqlscout's text is UTF-8 whatever LANG says.
    std::ignore = std::setlocale(LC_CTYPE, "C.UTF-8");
    editor_.reset(el_init("sqlscout", stdin, stderr, stderr));
    if (!editor_ || !history_) throw std::bad_alloc();
    EditLine* const editor = editor_.get();
    history(history_.get(), &event_, H_SETSIZE, static_cast<int>(history_lines_kept));
    history(history_.get(), &event_, H_SETUNIQUE, 1);
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, +[](EditLine*) { return "? "; });
    el_set(editor, EL_HIST, history, history_.get());
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
    // While a line is edited Ctrl-C is a key, since libedit's versions differ on a read that a signal interrupts.
    el_set(editor, EL_SETTY, "-d", "-intr", nullptr);
    el_wset(editor, EL_ADDFN, L"drop-line", L"Drop the line", drop_line);
    el_set(editor, EL_BIND, "^C", "drop-line", nullptr);
    with_history_file([&] {
      for (const std::string& line : read_history_file()) history(history_.get(), &event_, H_ENTER, line.c_str());
    });
  }

  std::optional<std::string> read() {
    int size = 0;
    const char* const typed = el_gets(editor_.get(), &size);
    if (std::exchange(dropped_, false)) {
      print_progress("^C\n");
      return "";
    }
    if (typed == nullptr) {
      print_progress("\n");
      return std::nullopt;
    }
    std::string line(trim(typed));
    if (line.empty()) return line;
    history(history_.get(), &event_, H_ENTER, line.c_str());
    with_history_file([&] { add_to_history_file(line); });
    return line;
  }

 private:
  static unsigned char drop_line(EditLine* editor, wint_t /*key*/) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    static_cast<Terminal*>(self)->dropped_ = true;
    return CC_NEWLINE;
  }

  void with_history_file(const auto& work) {
    try {
      if (keeps_history_) work();
    } catch (const Error& error) {
      keeps_history_ = false;
      print_problem(fmt::format("The history is not kept. {}", error.what()));
    }
  }

  bool keeps_history_;
  bool dropped_ = false;
  HistEvent event_{};
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{nullptr, el_end};
};

LineEditor::LineEditor(bool keeps_history) {
  if (::isatty(STDIN_FILENO) == 1 && ::isatty(STDERR_FILENO) == 1)
    terminal_ = std::make_unique<Terminal>(keeps_history);
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read() {
  if (terminal_) return terminal_->read();
  std::string line;
  if (!std::getline(std::cin, line)) return std::nullopt;
  return std::string(trim(line));
}

}  // namespace sqlscout::cli
