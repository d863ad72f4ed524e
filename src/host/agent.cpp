#include "host/agent.hpp"

#include "host/loop.hpp"

namespace sqlscout::host {

Answer run_agent(const Request& request, const Models& models, Toolbox& toolbox, const Prompts& prompts,
                 const Deadline& deadline, const Observer& observer) try {
  const auto tell = [&](const Event& event) {
    if (observer) observer(event);
  };
  toolbox.begin_question(request.question);
  Loop loop(prompts, toolbox.tools(), toolbox.instructions());
  for (Step step = loop.start(request.question);;) {
    if (auto* const answer = std::get_if<Answer>(&step)) return std::move(*answer);
    if (const auto* const end = std::get_if<GiveUp>(&step)) throw Error(ErrorKind::model, end->reason);
    if (const auto* const wanted = std::get_if<CallTools>(&step)) {
      std::vector<ToolReply> replies;
      for (const ToolCall& call : wanted->calls) {
        tell(event::Calling{call});
        tell(event::ToolReplied{call, replies.emplace_back(toolbox.call(call, deadline))});
      }
      step = loop.advance(replies);
    } else {
      tell(event::AskingModel{});
      step = loop.advance(models.strong->reply(loop.messages(), toolbox.tools(), deadline));
    }
  }
} catch (const Error& error) {
  return {.outcome = Outcome::failed, .text = error.what(), .failure = error.kind()};
}

}  // namespace sqlscout::host
