#include "host/agent.hpp"

#include "support/error.hpp"

namespace sqlscout::host {

Answer run_agent(const std::string& question, Model& model, Toolbox& toolbox, const Prompts& prompts,
                 const Deadline& deadline, const Observer& observer) {
  toolbox.begin_question(question);
  Loop loop(prompts, toolbox.tools(), toolbox.instructions());
  for (Step step = loop.start(question);;) {
    if (auto* const answer = std::get_if<Answer>(&step)) return std::move(*answer);
    if (const auto* const end = std::get_if<GiveUp>(&step)) throw Error(ErrorKind::model, end->reason);
    if (const auto* const wanted = std::get_if<CallTools>(&step)) {
      std::vector<ToolReply> replies;
      for (const ToolCall& call : wanted->calls) {
        observer.calling(call);
        observer.replied(replies.emplace_back(toolbox.call(call, deadline)));
      }
      step = loop.advance(replies);
    } else {
      observer.asking_model();
      step = loop.advance(model.reply(loop.messages(), toolbox.tools(), deadline));
    }
  }
}

}  // namespace sqlscout::host
