#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "harness/catch.hpp"
#include "harness/scratch_folder.hpp"
#include "schema_index/notes/binding.hpp"
#include "schema_index/notes/drafts.hpp"
#include "support/saved_notes.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

using schema_index::BoundNotes;
using schema_index::Note;

std::vector<std::string> noted_databases() { return {"shop", "crm", "hr", "mysql"}; }

// The first column of each table is its key.
sql::Catalog noted_catalog() {
  sql::Catalog catalog;
  const auto add = [&](sql::TableName id, std::string_view columns) {
    sql::Table table{.id = std::move(id), .comment = "a --> b | `c`\n# d"};
    for (const std::string& name : split(columns, ',')) table.columns.push_back({name, "int", table.comment});
    table.indexes.push_back({"PRIMARY", sql::Index::Kind::primary, {table.columns[0].name}});
    catalog.add(std::make_shared<sql::Table>(std::move(table)));
  };
  add({"shop", "orders"}, "id,buyer,shop_no,status,total,order");
  add({"shop", "customers"}, "id,shop_no,name,credit_score");
  add({"shop", "salaries"}, "id,amount");
  add({"shop", "订单"}, "编号,实收金额");
  add({"shop", "a/b|c"}, "x|y");
  add({"crm", "customers"}, "id,stage");
  return catalog;
}

BoundNotes bind_folder(const ScratchFolder& folder, PolicySettings rules = {}) {
  rules.databases = {"shop", "crm"};
  return bind_notebook(*schema_index::NotesFolder(folder.path()).current(),
                       {noted_catalog(), sql::Policy(rules, "shop", {}), noted_databases()});
}

BoundNotes bind_text(const std::string& markdown, const PolicySettings& rules = {}, const std::string& file = "n.md") {
  const ScratchFolder folder;
  folder.write(file, markdown);
  return bind_folder(folder, rules);
}

std::string subject_list(const std::vector<schema_index::NoteSubject>& subjects) {
  std::vector<std::string> names;
  names.reserve(subjects.size());
  for (const auto& [table, column] : subjects) {
    names.push_back(table.database + '.' + table.name + (column.empty() ? "" : '.' + column));
  }
  return join(names, " ");
}

std::string all_served(const BoundNotes& bound) {
  std::string text;
  for (const Note& note : bound.notes) {
    text += fmt::format("{} [{}] {} {} {} {} {} {}\n", note.place, subject_list(note.subjects), note.title, note.text,
                        note.sql, note.stale, join(note.synonyms, "/"), subject_list(note.mentions));
  }
  return text;
}

}  // namespace

TEST_CASE("notes: headings, files and About lines say what a section describes") {
  const auto [file, markdown, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"n.md", "# Orders", "shop.orders"},
      {"n.md", "## 2.1 Table orders", "shop.orders"},
      {"n.md", "## 销售表 orders（主表）", "shop.orders"},
      {"n.md", "# Sales (orders)", "shop.orders"},
      {"n.md", "# How orders are refunded", ""},
      {"n.md", "# `orders`.`status`", "shop.orders.status"},
      {"n.md", "# orders\n## Columns\n### status", "shop.orders.status"},
      {"n.md", "# orders\n## Refunds", "shop.orders"},
      {"n.md", "# orders\n# Refunds", ""},
      {"n.md", "#订单\n##实收金额", "shop.订单.实收金额"},
      {"n.md", "# Takings\n**关于：**`orders.total`, crm.customers", "shop.orders.total crm.customers"},
      {"customers.md", "", "shop.customers"},
      {"crm/Customers.MD", "", "crm.customers"},
  }));
  CAPTURE(file, markdown);
  const BoundNotes bound = bind_text(markdown + "\n\nWords.", {}, file);
  REQUIRE(bound.notes.size() == 1);
  CHECK(subject_list(bound.notes[0].subjects) == expected);
  CHECK(bound.problems.empty());
}

TEST_CASE("notes: labelled lines, dictionaries and saved questions, however the file was saved") {
  std::string markdown = R"(---
title: secret draft
---
# orders
<!-- to do -->
Net is a*b + c*d, unlike 订单的实收金额.
- **Synonyms**: sales，bookings;  deals
- Usual filter: `status <> 9` (9 is a test)
- 关联：customers.id = orders.buyer

| # | Field | Meaning | Synonyms |
|---|---|---|---|
| 1 | total | With tax | gross |
| 2 | status | | |

## Who buys most?
```sql
SELECT buyer FROM orders
```
)";
  const std::string line_end = GENERATE("\n", "\r\n", "\r");
  if (line_end == "\r") std::ranges::replace(markdown, '\n', '\r');
  if (line_end == "\r\n") {
    for (auto at = markdown.find('\n'); at != std::string::npos; at = markdown.find('\n', at + 2))
      markdown.insert(at, "\r");
    markdown.insert(0, "\xEF\xBB\xBF");
  }
  const BoundNotes bound = bind_text(markdown);
  INFO(all_served(bound));
  CHECK(bound.problems.empty());
  REQUIRE(bound.notes.size() == 3);
  CHECK(bound.notes[0].place == "n.md:13");
  CHECK(subject_list(bound.notes[0].subjects) == "shop.orders.total");
  CHECK(join(bound.notes[0].synonyms, "/") == "gross");
  const Note& table = bound.notes[1];
  CHECK(table.place == "n.md:4");
  CHECK_THAT(table.text, has("a*b + c*d") && !has("to do") && !has("secret"));
  CHECK_THAT(subject_list(table.mentions), has("shop.订单.实收金额"));
  CHECK(join(table.synonyms, "/") == "sales/bookings/deals");
  CHECK(table.usual_filter == "status <> 9");
  REQUIRE(table.joins.size() == 1);
  CHECK(table.joins[0].from_columns == std::vector<std::string>{"buyer"});
  CHECK(bound.notes[2].title == "Who buys most?");
  CHECK(bound.notes[2].sql == "SELECT buyer FROM orders");
}

TEST_CASE("notes: a join on two columns is one key") {
  const auto joins =
      bind_text("Join: `orders.buyer = customers.id AND customers.shop_no = orders.shop_no`").notes.at(0).joins;
  REQUIRE(joins.size() == 1);
  CHECK(joins[0].from_columns.size() == 2);
}

TEST_CASE("notes: a usual filter may be bare or hold quoted names") {
  const auto [written, condition] = GENERATE(table<std::string, std::string>({
      {"status = 1.", "status = 1"},
      {"`order` > 0", "`order` > 0"},
      {"`` `order` > 0 ``", "`order` > 0"},
      {"``status = `order` ``", "status = `order`"},
      {"`status = 1` AND `total > 0`", "status = 1 AND total > 0"},
      {"`status = 1`, as `total` is 0 otherwise", "status = 1"},
      {"`status` = 1 AND `total` > 0", "`status` = 1 AND `total` > 0"},
  }));
  CHECK(bind_text("# orders\nUsual filter: " + written).notes.at(0).usual_filter == condition);
}

TEST_CASE("notes: what no longer fits is marked, with its line") {
  const auto [markdown, line, cause] = GENERATE(table<std::string, int, std::string>({
      {"# orders\nOne.\nSee orders.tax.", 3, "orders.tax"},
      {"# Hints\n\nUse `old_orders`.", 3, "old_orders"},
      {"Use `old_orders.total`.", 1, "old_orders.total"},
      {"# `refunds`\nMoney back.", 1, "refunds"},
      {"# orders\n| Column | Meaning |\n|-|-|\n| tax | VAT |", 4, "tax"},
      {"# orders\nUsual filter: `paid = 1`", 2, "paid"},
      {"# Tax?\n```\nSELECT tax FROM orders\n```", 3, "tax"},
  }));
  const BoundNotes bound = bind_text(markdown);
  REQUIRE(bound.problems.size() == 1);
  CHECK(bound.problems[0].place == fmt::format("n.md:{}", line));
  CHECK_THAT(bound.notes.at(0).stale, has(cause));
  CHECK(bound.notes[0].usual_filter.empty());
}

TEST_CASE("notes: ordinary prose is neither stale nor withheld") {
  const std::string prose =
      "See e.g. orders.csv, `config.yaml`, https://wiki.internal/a.page or ann.lee@corp.example. It is `paid`, "
      "`'in_progress'` or `NOT_SET` in `o.status`. It ends.Then Node.js and wiki.internal begin.";
  const BoundNotes bound = bind_text("# orders\n" + prose);
  CHECK(bound.problems.empty());
  CHECK(bound.notes.at(0).text == prose);
}

TEST_CASE("notes: nothing that the policy hides is served") {
  const ScratchFolder folder;
  folder.write("salaries.md", "Leak by file.");
  folder.write("hr/reviews.md", "Leak by folder.");
  folder.write("n.md", R"(# Salaries
## Bonus
Leak by heading.
# `hr.reviews`
Leak by database.
# customers
Kept.
- Leak: see SALARIES.
- Leak: see hr.reviews.
- 泄露：见订单表。
- Usual filter: `credit_score > 0`
- Join: `customers.id = salaries.id`

| Column | Meaning |
|-|-|
| credit_score | Leak |
## Leak?
```sql
SELECT r.id FROM hr.reviews r
```
# Other
Leak of credit_score.
)");
  const BoundNotes bound =
      bind_folder(folder, {.tables = {"!salaries", "!订单"}, .columns = {"!customers.credit_score"}});
  CHECK(all_served(bound) == "n.md:6 [shop.customers] customers Kept.    shop.customers\n");
}

TEST_CASE("notes: long sections are cut, and the overview is bounded") {
  std::string prose;
  for (int i = 0; i < 400; ++i) prose += fmt::format("第{}句话。", i);
  std::string kept;
  std::size_t overview = 0;
  for (const Note& note : bind_text(prose, {}, "概述.md").notes) {
    CHECK(note.text.size() <= 1500);
    CHECK(note.text.ends_with("。"));
    kept += note.text;
    if (note.is_overview) overview += note.text.size();
  }
  CHECK(kept == prose);
  CHECK((overview > 1000 && overview <= 2000));
}

TEST_CASE("notes: drafts say nothing, and saved entries read back") {
  const ScratchFolder folder;
  folder.write("overview.md", schema_index::overview_draft().text);
  const sql::Catalog catalog = noted_catalog();
  for (const auto& table : catalog.tables()) {
    const schema_index::Draft draft = schema_index::table_draft(*table);
    folder.write(draft.file, draft.text);
  }
  CHECK(all_served(bind_folder(folder)).empty());

  const std::string sql = "SELECT '\n```\n# x' FROM orders";
  CHECK(save_question(folder.path(), "Is a<b> *big*?\n# No", sql) ==
        save_question(folder.path(), "Is a<b> *big*?\n# No", sql));
  save_correction(folder.path(), "# `orders.total` <!-- has tax");
  const BoundNotes bound = bind_folder(folder);
  REQUIRE(bound.notes.size() == 2);
  CHECK(bound.notes[0].text == "# `orders.total` <!-- has tax");
  CHECK(bound.notes[1].title == "Is a<b> *big*? # No");
  CHECK(bound.notes[1].sql == sql);
}

TEST_CASE("notes: the folder is read again only when it changes, and a bad file spoils no other") {
  const ScratchFolder folder;
  schema_index::NotesFolder notes(folder.path());
  folder.write("a.md", "One.");
  const auto first = notes.current();
  CHECK(notes.current() == first);
  folder.write("gbk.md", "\xB6\xA9\xB5\xA5");
  folder.write(".git/b.md", "Two.");
  CHECK(notes.current()->files == first->files);
  CHECK_THAT(notes.current()->unread.at(0).message, has("not UTF-8"));
}

TEST_CASE("notes: no mixture of markup lets a hidden name through") {
  const std::vector<std::string> pieces = split(
      "#,##,`,``,```,|,|-|-|,-,*,.,:,<!--,-->,=,orders,salaries,status,订单,shop,Usual filter:,Join:,About:,Question:,"
      "Column,SELECT 1 FROM,(,)",
      ',');
  std::mt19937 random(5);
  const sql::Catalog catalog = noted_catalog();
  const sql::Policy policy({.tables = {"!salaries"}}, "shop", {});
  const std::vector<std::string> databases = noted_databases();
  const schema_index::NoteBinder binder{catalog, policy, databases};
  for (int round = 0; round < 2000; ++round) {
    std::string markdown;
    for (int i = 0; i < 30; ++i) markdown += pieces[random() % pieces.size()] + (random() % 3 == 0 ? '\n' : ' ');
    BoundNotes bound;
    for (const auto& section : schema_index::read_sections("n.md", markdown)) binder.bind(section, bound);
    if (all_served(bound).contains("salaries")) FAIL(markdown);
  }
}

}  // namespace sqlscout::test
