#pragma once

#include <string>
#include <string_view>

#include "host/report/html_text.hpp"

namespace sqlscout::host {

// A model's Markdown as HTML. Its own HTML stays text, and so do the addresses of its links and images: a row that
// misled the model could otherwise put data into an address for the reader to click.
std::string markdown_html(std::string_view markdown, const TableLinks& links);

}  // namespace sqlscout::host
