#include "host/step_view.hpp"

#include <utility>

#include "host/json.hpp"
#include "host/terminal_view.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace sqlscout::host {
namespace {

// So that no line of a model's can pass for a step.
std::string indented_step_text(std::string_view text) {
  std::string lines;
  for (const char c : terminal_text(text)) lines.append(1, c).append(c == '\n' ? 4 : 0, ' ');
  return lines;
}

std::string cost_text(double seconds, const Usage& usage) {
  return fmt::format("{:.1f} s, {}{} tokens read, {} written", seconds, usage.estimated ? "about " : "",
                     usage.input_tokens, usage.output_tokens);
}

struct StepLines {
  std::string operator()(const event::AskingModel& step) const {
    if (step.role == ModelRole::reviewer) return "> asking the reviewer\n";
    return step.role == ModelRole::fast ? "> asking the fast model\n" : "> asking the model\n";
  }
  // A draft may hold figures that the answer will mark or drop.
  std::string operator()(const event::ModelText& /*draft*/) const { return {}; }
  std::string operator()(const event::ModelReplied& step) const {
    return fmt::format("  {}\n", cost_text(step.seconds, step.usage));
  }
  std::string operator()(const event::Calling& step) const {
    std::string line = step.call.name;
    const Json arguments = parse_json(step.call.arguments);
    const std::string sql = text_member(arguments, "sql");
    for (const auto& [name, value] : arguments.items()) {
      if (name != "format" && (name != "sql" || sql.empty())) line += fmt::format(" {}={}", name, json_line(value));
    }
    return fmt::format("> {}{}\n", terminal_line(line),
                       sql.empty() ? "" : indented_step_text(fmt::format("\n{}", trim(sql))));
  }
  std::string operator()(const event::ToolReplied& step) const {
    if (step.reply.is_error) return fmt::format("  failed: {}\n", terminal_line(read_failure(step.reply).message));
    const auto result = read_query_result({}, step.reply);
    if (!result) return {};
    std::string lines = fmt::format("  {}, {:.0f} ms\n", row_count(*result), step.seconds * 1000);
    for (const std::string& warning : result->warnings) lines += fmt::format("  warning: {}\n", terminal_line(warning));
    return lines;
  }
  std::string operator()(const event::TablesFound& step) const {
    return step.names.empty() ? "" : fmt::format("  tables: {}\n", terminal_line(join(step.names, ", ")));
  }
};

}  // namespace

std::string StepView::render(const Event& event) {
  const auto* const piece = std::get_if<event::ModelText>(&event);
  if (piece == nullptr || !piece->is_reasoning) return after_reasoning(std::visit(StepLines{}, event));
  return (std::exchange(in_reasoning_, true) ? "" : "  thinking: ") + indented_step_text(piece->text);
}

std::string StepView::render_totals(const Answer& answer, double seconds) {
  return after_reasoning(fmt::format("= {}{}\n", cost_text(seconds, answer.usage),
                                     answer.repairs == 0 ? "" : fmt::format(", repairs: {}", answer.repairs)));
}

std::string StepView::after_reasoning(const std::string& lines) {
  return std::exchange(in_reasoning_, false) ? "\n" + lines : lines;
}

}  // namespace sqlscout::host
