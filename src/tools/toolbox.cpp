#include "tools/toolbox.hpp"

#include <algorithm>

#include "support/log.hpp"
#include "support/prompts.hpp"
#include "tools/mcp_prompts.hpp"
#include "tools/resources.hpp"
#include "tools/tool.hpp"

namespace sqlscout::tools {
namespace {

// Runs `work`, and logs it however it ends. The line comes first, so that no answer is ever given without one.
auto audited(AuditLog& audit, std::string_view name, Context& context, const auto& work) {
  std::optional<decltype(work())> result;
  std::exception_ptr failure;
  try {
    result.emplace(work());
  } catch (const Error& error) {
    context.record().failure = error.kind();
    failure = std::current_exception();
  } catch (const std::exception&) {
    context.record().failure = ErrorKind::internal;
    failure = std::current_exception();
  }
  audit.write(name, context.call(), context.record());
  if (failure) std::rethrow_exception(failure);
  return std::move(*result);
}

// What holds for every tool is done here: the format, unknown arguments, the byte limit, the log and failures.
server::ToolResult dispatch(const Tool& tool, const nlohmann::json& arguments, Context& context, AuditLog& audit) {
  const std::size_t limit = context.limits().max_result_bytes;
  Format format = Format::text;
  const auto failure = [&](const Error& error) {
    return server::ToolResult{render_failure(error, format, limit), true, format == Format::json};
  };
  note_arguments(context.record(), arguments);
  try {
    return audited(audit, tool.name, context, [&] {
      format = read_format(arguments);
      reject_unknown_arguments(arguments, tool.parameters);
      Reply reply(format, limit);
      tool.run(arguments, context, reply);
      return server::ToolResult{reply.finish(), false, format == Format::json};
    });
  } catch (const Error& error) {
    return failure(error);
  } catch (const std::exception& error) {
    log::error(fmt::format("{} failed: {}", tool.name, error.what()));
    return failure({ErrorKind::internal, "sqlscout failed on this call. Its log has the cause; please report it."});
  }
}

}  // namespace

struct Toolbox::Parts {
  explicit Parts(const Settings& settings)
      : prompts(settings.prompts_folder), state(settings.source, settings.search), audit(settings.audit) {}

  [[nodiscard]] const std::string& description(const Tool& tool) const { return prompts.text("tools/" + tool.name); }
  Context context(const server::Call& call) { return {state, call}; }

  Prompts prompts;
  std::vector<server::PromptDefinition> mcp_prompts = read_mcp_prompts(prompts);
  std::vector<Tool> tools{list_tables_tool(), get_table_schema_tool(), search_schema_docs_tool(), valid_sql_tool(),
                          execute_readonly_sql_tool()};
  SourceState state;
  AuditLog audit;
};

Toolbox::Toolbox(const Settings& settings) : parts_(std::make_unique<Parts>(settings)) {}

Toolbox::~Toolbox() = default;

std::string Toolbox::instructions() const { return parts_->prompts.text("instructions"); }

std::vector<server::ToolDefinition> Toolbox::tools() const {
  std::vector<server::ToolDefinition> definitions;
  for (const Tool& tool : parts_->tools) {
    definitions.push_back({tool.name, parts_->description(tool), input_schema(tool.parameters)});
  }
  return definitions;
}

std::vector<server::Resource> Toolbox::resource_templates() const { return {table_resource_template()}; }

std::vector<server::PromptDefinition> Toolbox::prompts() const { return parts_->mcp_prompts; }

std::optional<server::ToolResult> Toolbox::call_tool(std::string_view name, const nlohmann::json& arguments,
                                                     const server::Call& call) {
  const auto tool = std::ranges::find(parts_->tools, name, &Tool::name);
  if (tool == parts_->tools.end()) {
    CallRecord record{.failure = ErrorKind::invalid_argument};
    note_arguments(record, arguments);
    parts_->audit.write(name, call, record);
    return std::nullopt;
  }
  Context context = parts_->context(call);
  return dispatch(*tool, arguments, context, parts_->audit);
}

server::ResourcePage Toolbox::list_resources(const std::optional<std::string>& cursor, const server::Call& call) {
  Context context = parts_->context(call);
  return audited(parts_->audit, "resources/list", context,
                 [&] { return list_table_resources(context, cursor.value_or("")); });
}

std::optional<std::string> Toolbox::read_resource(std::string_view uri, const server::Call& call) {
  Context context = parts_->context(call);
  context.record().arguments = uri;
  return audited(parts_->audit, "resources/read", context, [&] {
    std::optional<std::string> text = read_table_resource(context, uri);
    if (!text) context.record().failure = ErrorKind::unknown_table;
    return text;
  });
}

Streamed Toolbox::stream(std::string_view sql, db::RowSink& sink, const server::Call& call) {
  Context context = parts_->context(call);
  context.record().sql = sql;
  return audited(parts_->audit, "export", context, [&] { return stream_query(context, sql, sink); });
}

std::string Toolbox::reference() const {
  std::string page;
  for (const Tool& tool : parts_->tools) {
    page +=
        fmt::format("### `{}`\n\n{}\n\n{}\n", tool.name, parts_->description(tool), reference_table(tool.parameters));
  }
  return page;
}

}  // namespace sqlscout::tools
