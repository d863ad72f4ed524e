// A user's file as text for a model: plain text, Markdown, CSV or xlsx.
#pragma once

#include <cstddef>
#include <string>

namespace sqlscout::host {

struct Attachment {
  std::string name;  // Without its folder.
  std::string text;  // UTF-8, and untrusted. A table is comma-separated, whatever it was saved as.
  std::string cut;   // Empty if `text` is whole. Else sentences, for the model and the user, on what is missing.
};

// The text is cut to `max_bytes`, between lines or rows where it can be. Fails with ErrorKind::invalid_argument.
Attachment read_attachment(const std::string& path, std::size_t max_bytes);

}  // namespace sqlscout::host
