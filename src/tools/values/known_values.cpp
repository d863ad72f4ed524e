#include "tools/values/known_values.hpp"

#include <algorithm>

#include "sql/quote.hpp"
#include "support/text.hpp"
#include "tools/context.hpp"
#include "tools/lines.hpp"
#include "tools/values/collation.hpp"
#include "tools/values/discretion.hpp"
#include "tools/values/profile.hpp"

namespace sqlscout::tools {
namespace {

using values::ColumnValues;

constexpr auto longest_wait = std::chrono::milliseconds(400);

const ColumnValues* fresh_values(const values::TableValues* table, const sql::Column& column) {
  if (table == nullptr || !table->is_fresh()) return nullptr;
  const auto found = std::ranges::find(table->columns, column.name, &ColumnValues::name);
  return found == table->columns.end() ? nullptr : &*found;
}

// A column with too many values to keep can still be asked for the question's phrases, if it has an index.
std::vector<ValueMatch> look_up_phrases(values::Terms question, std::span<const sql::TableName> candidates,
                                        const values::Profile& profile, db::Source& source, const Deadline& deadline) {
  constexpr std::size_t most_tables = 3;
  std::size_t queries_left = 3;
  values::ValueIndex found(SIZE_MAX);
  for (const sql::TableName& id : candidates.first(std::min(most_tables, candidates.size()))) {
    const auto known = profile.index().find(id);
    if (!known || std::ranges::none_of(known->columns, &ColumnValues::can_look_up)) continue;
    const std::vector<std::string> patterns = values::patterns_for(question);
    values::TableValues table{.id = id, .names = {id.name}};
    for (const ColumnValues& column : known->columns) {
      if (!column.can_look_up || patterns.empty() || queries_left == 0 || deadline.passed()) continue;
      --queries_left;
      table.names.push_back(column.name);
      values::attempt([&] {
        table.columns.push_back(values::Reader(source, profile.policy(), deadline).look_up(id, column.name, patterns));
      });
    }
    found.put(std::move(table));
  }
  return found.match(question, candidates);
}

// Each once, a few for a column, and only of columns that are still there to be read.
std::vector<ValueMatch> strongest(std::vector<ValueMatch> matches, const sql::Catalog& catalog,
                                  const sql::Policy& policy) {
  constexpr std::size_t most_matches = 24;
  constexpr std::ptrdiff_t most_of_a_column = 5;
  std::ranges::stable_sort(matches, std::greater(), &ValueMatch::strength);
  std::vector<ValueMatch> kept;
  for (ValueMatch& match : matches) {
    const auto same_column = [&](const ValueMatch& other) {
      return other.column == match.column && other.table == match.table;
    };
    const auto same_value = [&](const ValueMatch& other) { return other.value == match.value && same_column(other); };
    if (std::ranges::count_if(kept, same_column) == most_of_a_column || std::ranges::any_of(kept, same_value)) continue;
    const sql::Table* table = catalog.find(match.table);
    const sql::Column* column = table == nullptr ? nullptr : table->find_column(match.column);
    if (column != nullptr && values::is_readable(*table, *column, policy)) kept.push_back(std::move(match));
    if (kept.size() == most_matches) break;
  }
  return kept;
}

bool is_short_list(std::span<const std::string> list) {
  constexpr std::size_t most_listed = 20;
  constexpr std::size_t most_bytes = 240;
  return list.size() <= most_listed && join(list, "', '").size() <= most_bytes;
}

}  // namespace

struct KnownValues::Parts {
  // Null if nothing was read under this policy.
  std::shared_ptr<const values::TableValues> find(const sql::TableName& id, const sql::Policy& policy) {
    const std::scoped_lock lock(mutex);
    return profile && &profile->policy() == &policy ? profile->index().find(id) : nullptr;
  }

  std::shared_ptr<values::Profile> profile_for(Context& context) {
    const std::shared_ptr<const sql::Policy>& policy = context.shared_policy();
    const std::scoped_lock lock(mutex);
    if (!profile || &profile->policy() != policy.get()) {
      profile = std::make_shared<values::Profile>(context.source().settings(), policy);
    }
    return profile;
  }

  std::mutex mutex;
  std::shared_ptr<values::Profile> profile;
};

KnownValues::KnownValues() : parts_(std::make_unique<Parts>()) {}

KnownValues::~KnownValues() = default;

std::vector<ValueMatch> KnownValues::match(std::string_view question, std::span<const sql::TableName> candidates,
                                           const std::shared_ptr<const sql::Catalog>& catalog, Context& context) {
  if (context.source().settings().values.rows == 0) return {};
  const std::shared_ptr<values::Profile> profile = parts_->profile_for(context);
  const Deadline deadline{std::min(context.deadline().at, Deadline::Clock::now() + longest_wait),
                          context.deadline().stop};
  profile->read_now(candidates, *catalog, context.source(), deadline);
  profile->read_in_background(catalog);

  constexpr std::size_t longest_question = 2000;
  const std::vector<values::Term> terms = values::terms_of(utf8_prefix(question, longest_question));
  std::vector<ValueMatch> matches = profile->index().match(terms, candidates);
  std::ranges::move(look_up_phrases(terms, candidates, *profile, context.source(), deadline),
                    std::back_inserter(matches));
  return strongest(std::move(matches), *catalog, profile->policy());
}

bool KnownValues::is_building() const {
  const std::scoped_lock lock(parts_->mutex);
  return parts_->profile && parts_->profile->is_building();
}

std::string KnownValues::ddl_lines(const sql::Table& table, const sql::Policy& policy,
                                   std::span<const ValueMatch> matches) const {
  constexpr std::size_t most_bytes_unasked = 1200;
  const auto known = parts_->find(table.id, policy);
  std::string lines;
  if (!known || known->columns.empty()) return lines;
  for (const sql::Column& column : table.columns) {
    std::vector<std::string> shown;
    for (const ValueMatch& match : matches) {
      if (match.column == column.name && match.table == table.id) shown.push_back(match.value);
    }
    const ColumnValues* all = fresh_values(known.get(), column);
    const bool lists_all =
        all != nullptr && is_short_list(all->values) && (!shown.empty() || lines.size() < most_bytes_unasked);
    if (lists_all) {
      std::ranges::copy_if(all->values, std::back_inserter(shown),
                           [&](const std::string& value) { return std::ranges::count(shown, value) == 0; });
    }
    if (shown.empty() || !values::is_readable(table, column, policy)) continue;
    std::ranges::transform(shown, shown.begin(), sql::quote_string);
    append_one_line(lines, fmt::format("-- values of {}{}: {}", sql::display_name(column.name),
                                       lists_all && all->complete ? "" : " (partial list)", join(shown, ", ")));
    lines += '\n';
  }
  return lines;
}

std::optional<std::vector<std::string>> KnownValues::instead_of(std::string_view literal, const sql::Table& table,
                                                                const sql::Column& column,
                                                                const sql::Policy& policy) const {
  const auto known = parts_->find(table.id, policy);
  const ColumnValues* all = fresh_values(known.get(), column);
  if (all == nullptr || !all->complete || !values::is_readable(table, column, policy)) return std::nullopt;
  if (values::may_be_among(literal, all->values, all->collation)) return std::nullopt;
  return all->values;
}

}  // namespace sqlscout::tools
