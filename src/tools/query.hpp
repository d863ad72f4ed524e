// The one road from SQL text to the database, for every tool.
#pragma once

#include <functional>
#include <string_view>

#include "sql/guard.hpp"
#include "tools/context.hpp"
#include "tools/reply.hpp"
#include "tools/rows.hpp"

namespace sqlscout::tools {

// Parses and approves `text`, hands it to `send`, and adds the guard's advice to the reply. If the guard or the
// server meets an unknown name, all is done once more on a fresh catalog, so `send` may be called twice.
sql::Findings send_guarded(Context& context, Reply& reply, std::string_view text, sql::ApprovalOptions options,
                           const std::function<void(const sql::ApprovedQuery&)>& send);

std::string warning_text(const db::ServerWarning& warning);

// Runs `text` that way, and writes its rows and the server's warnings.
void run_query(Context& context, Reply& reply, std::string_view text, const RowWriter::Options& options,
               const sql::ApprovalOptions& approval);

}  // namespace sqlscout::tools
