// A question with all that goes with it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/attachments/attachment.hpp"
#include "host/conversation.hpp"

namespace sqlscout::host {

struct Request {
  std::string question;
  std::vector<Attachment> attachments;
  std::string as_of;  // YYYY-MM-DD, to stand for today. Empty for the server's date.
  Conversation conversation;
  std::size_t max_tokens = 0;      // Read and written for this question, by all models together. 0 for no limit.
  std::size_t context_tokens = 0;  // What one request may hold. 0 if that is unknown.
};

}  // namespace sqlscout::host
