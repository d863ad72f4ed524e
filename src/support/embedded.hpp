// Text files compiled into the program by sqlscout_embed in CMakeLists.txt.
#pragma once

#include <span>
#include <string_view>

namespace sqlscout {

struct EmbeddedFile {
  std::string_view path;  // Relative to the embedded folder.
  std::string_view text;
};

std::span<const EmbeddedFile> embedded_prompts();
std::span<const EmbeddedFile> embedded_demo();

}  // namespace sqlscout
