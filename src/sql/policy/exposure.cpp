#include "sql/policy/exposure.hpp"

#include <algorithm>
#include <set>

#include "sql/approve/protection.hpp"
#include "sql/guard.hpp"
#include "sql/quote.hpp"

namespace sqlscout::sql {
namespace {

bool leaves_scope(const Table& view, const Catalog& catalog, const Policy& policy, std::set<const Table*>& seen) {
  if (!view.is_view || policy.trusts(view.id) || !seen.insert(&view).second) return false;
  return std::ranges::any_of(tables_behind(view), [&](const TableName& name) {
    const Table* table = catalog.find(name);
    return !policy.may_read(name) || (table != nullptr && leaves_scope(*table, catalog, policy, seen));
  });
}

}  // namespace

ViewExposure exposure_of(const Table& view, const Catalog& catalog, const Policy& policy) {
  ViewExposure exposure;
  exposure.columns.resize(view.columns.size());
  try {
    const Statement statement("SELECT * FROM " + quote_name(view.id), policy.default_database());
    const auto resolution = resolve(statement.syntax(), catalog, policy);
    const ProtectedFlow flow(*resolution, policy);
    for (const Field* field : resolution->result->fields) {
      const auto column = std::ranges::find(view.columns, field->name, &Column::name);
      exposure.columns.at(static_cast<std::size_t>(column - view.columns.begin())) = flow.level_of(*field);
    }
    approve(statement, catalog, policy, {});
  } catch (const Error& error) {
    exposure.refusal = error.what();
  }
  return exposure;
}

bool reads_out_of_scope(const Table& view, const Catalog& catalog, const Policy& policy) {
  std::set<const Table*> seen;
  return leaves_scope(view, catalog, policy, seen);
}

}  // namespace sqlscout::sql
