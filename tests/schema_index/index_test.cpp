#include "schema_index/index.hpp"

#include "harness/catch.hpp"
#include "schema_index/publisher.hpp"
#include "schema_index/visible.hpp"
#include "schema_index/words.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

std::string terms(std::string_view text) {
  std::vector<schema_index::Word> words;
  schema_index::split_words(text, words);
  schema_index::Stemmer stemmer;
  std::vector<std::string> found;
  found.reserve(words.size());
  for (const auto& word : words) found.push_back(stemmer.term_of(word.text));
  return join(found, " ");
}

std::shared_ptr<const sql::Catalog> shop_catalog() {
  const std::vector<sql::Table> tables{
      {.id = {"shop", "customers"}, .comment = "People who buy from us", .columns = {{"id"}, {"homeCity"}}},
      {.id = {"shop", "order_items"}, .columns = {{"order_id"}, {"quantity"}}},
      {.id = {"shop", "orders"},
       .columns = {{"customer_id"}, {"status", "enum('paid','refunded')"}, {"audit_id"}},
       .foreign_keys = {{{"shop", "orders"}, {"customer_id"}, {"shop", "customers"}, {"id"}},
                        {{"shop", "orders"}, {"audit_id"}, {"private", "salaries"}, {"id"}}}},
      {.id = {"shop", "t_day"}, .comment = "每日收入", .columns = {{"amt", "int", "实收金额"}}},
      {.id = {"shop", "t_lot"}, .comment = "停车场", .columns = {{"fee", "int", "收费标准"}}},
      {.id = {"private", "salaries"},
       .columns = {{"id"}, {"customer_id"}},
       .foreign_keys = {{{"private", "salaries"}, {"customer_id"}, {"shop", "customers"}, {"id"}}}},
  };
  auto catalog = std::make_shared<sql::Catalog>();
  for (const sql::Table& table : tables) catalog->add(std::make_shared<sql::Table>(table));
  return catalog;
}

std::shared_ptr<const sql::Policy> shop_policy() {
  return std::make_shared<sql::Policy>(PolicySettings{}, "shop", sql::Dialect{});
}

std::string ranking_in(const sql::Catalog& catalog, std::string_view question, std::size_t limit) {
  const schema_index::Index index(catalog, *shop_policy());
  std::vector<std::string> names;
  for (const auto& hit : index.search(index.read(question), limit).tables) names.push_back(hit.table->id.name);
  return join(names, " ");
}

std::string ranking(std::string_view question, std::size_t limit = 1) {
  return ranking_in(*shop_catalog(), question, limit);
}

// From lines such as "orders: id customer_id note:text", with no keys declared.
sql::Catalog keyless(std::initializer_list<std::string_view> lines) {
  sql::Catalog catalog;
  for (const std::string_view line : lines) {
    sql::Table table{.id = {"shop", std::string(line.substr(0, line.find(':')))}};
    for (const std::string& column : split(line.substr(line.find(':') + 1), ' ')) {
      const auto parts = split(column, ':');
      table.columns.push_back({parts[0], parts.size() > 1 ? parts[1] : "int"});
    }
    catalog.add(std::make_shared<sql::Table>(table));
  }
  return catalog;
}

std::string inferred_joins(const sql::Catalog& catalog, const std::string& table) {
  std::vector<std::string> joins;
  for (const auto& [key, basis] :
       schema_index::Index(catalog, *shop_policy()).undeclared_joins(*catalog.find("shop", table), 9)) {
    joins.push_back(key.from.name + '.' + key.from_columns[0] + '=' + key.to.name + '.' + key.to_columns[0]);
  }
  return join(joins, " ");
}

}  // namespace

TEST_CASE("text becomes the same terms however it is written") {
  CHECK(terms("paidOrders_2024") == "paid order 2024");
  CHECK(terms("HTTPServer userIDs ORDER_ITEMS") == "http server user id order item");
  CHECK(terms("Café Ｏｒｄｅｒｓ Straße") == terms("cafe orders strasse"));
  CHECK(terms("实收额，id号") == "实 实收 收 收额 额 id 号");
  CHECK(terms("\xff ?!").empty());
}

TEST_CASE("a name outranks a column, and a short name a long one") {
  CHECK(ranking("order", 2) == "orders order_items");
  CHECK(ranking("Which of the customers?", 2) == "customers orders");
  CHECK(ranking("order", 1) == "orders");
}

TEST_CASE("comments, labels and Chinese are searched") {
  CHECK(ranking("buying") == "customers");
  CHECK(ranking("cities") == "customers");
  CHECK(ranking("refunds") == "orders");
  CHECK(ranking("上个月实收金额是多少", 1) == "t_day");
  CHECK(ranking("停车场怎么收费", 1) == "t_lot");
  CHECK(ranking("the weather").empty());
}

TEST_CASE("a hit says why") {
  const schema_index::Index index(*shop_catalog(), *shop_policy());
  CHECK(index.search(index.read("refunded orders"), 1).tables.at(0).why == "name: orders; values: refunded");
  CHECK(index.search(index.read("金额"), 1).tables.at(0).why == "column comments: 金额");
}

TEST_CASE("what the policy hides is neither found nor named") {
  CHECK(ranking("salaries").empty());
  const auto catalog = shop_catalog();
  const auto orders = schema_index::visible(catalog->tables()[2], *catalog, *shop_policy());
  REQUIRE(orders->foreign_keys.size() == 1);
  CHECK(orders->foreign_keys[0].to.name == "customers");
  const auto incoming = schema_index::Index(*catalog, *shop_policy()).keys_to({"shop", "customers"});
  REQUIRE(incoming.size() == 1);
  CHECK(incoming[0].from.name == "orders");
}

TEST_CASE("an index is built again only for another catalog") {
  schema_index::Publisher publisher;
  const auto policy = shop_policy();
  const auto catalog = shop_catalog();
  const auto first = publisher.index_of({catalog, policy});
  CHECK(publisher.index_of({catalog, policy}) == first);
  CHECK(publisher.index_if_built({catalog, policy}) == first);
  CHECK(publisher.index_of({std::make_shared<sql::Catalog>(), policy})->families().empty());
  CHECK(first->families().size() == 5);
}

TEST_CASE("run-together names and abbreviations are found, and chance endings are not") {
  const auto catalog = keyless({"gasstations: x", "gas: x", "dept: x", "elimination: x", "sport: x"});
  CHECK(ranking_in(catalog, "stations", 9) == "gasstations");
  CHECK(ranking_in(catalog, "gas stations", 1) == "gasstations");
  CHECK(ranking_in(catalog, "departments", 9) == "dept");
  CHECK(ranking_in(catalog, "nation port", 9).empty());
}

TEST_CASE("joins are inferred from names and types") {
  const auto catalog =
      keyless({"oms_order: id member_id coupon_id:text", "oms_order_item: id order_id", "wms_order: id",
               "ums_member: id billing_address_id parent_id", "ums_address: id", "sms_coupon: id",
               "订单: 订单编号 客户id", "客户: id", "Users: UserID", "posts: id userid"});
  CHECK(inferred_joins(catalog, "oms_order") ==
        "oms_order.member_id=ums_member.id oms_order_item.order_id=oms_order.id");
  CHECK_THAT(inferred_joins(catalog, "ums_member"),
             has("billing_address_id=ums_address.id") && has("parent_id=ums_member.id"));
  CHECK(inferred_joins(catalog, "订单") == "订单.客户id=客户.id");
  CHECK(inferred_joins(catalog, "posts") == "posts.userid=Users.UserID");
}

TEST_CASE("a bridge that matches no word comes along") {
  sql::Catalog catalog = keyless({"authors: id", "books: id", "shelves: id"});
  catalog.add(std::make_shared<sql::Table>(
      sql::Table{.id = {"shop", "wrote"},
                 .columns = {{"a"}, {"b"}},
                 .foreign_keys = {{{"shop", "wrote"}, {"a"}, {"shop", "authors"}, {"id"}},
                                  {{"shop", "wrote"}, {"b"}, {"shop", "books"}, {"id"}}}}));
  CHECK(ranking_in(catalog, "books by author", 9) == "authors books wrote");
}

TEST_CASE("marks that fold to nothing, and a very long word, are passed over") {
  CHECK(ranking("customers \u2764\ufe0f \u0301 \u3164") == "customers");
  CHECK(ranking("customers " + std::string(15'000, 'a')) == "customers");
}

TEST_CASE("inference follows the declared keys, and a table's own numbering refers to nothing") {
  sql::Catalog catalog = keyless({"quote: product_id", "promo_line: rule_id", "stock: item_id parent_item_id"});
  const auto add_numbered = [&](const std::string& name, const std::string& key, const std::string& other = "x") {
    catalog.add(std::make_shared<sql::Table>(
        sql::Table{.id = {"shop", name},
                   .columns = {{.name = key, .type = "int", .auto_increment = true}, {other, "int"}},
                   .indexes = {{"PRIMARY", sql::Index::Kind::primary, {key}}}}));
  };
  add_numbered("goods", "entity_id");
  add_numbered("old_product", "product_id");
  add_numbered("access_rule", "rule_id");
  add_numbered("promo", "rule_id");
  add_numbered("wish_item", "wish_id", "item_id");
  for (const std::string name : {"photos", "reviews"}) {
    catalog.add(std::make_shared<sql::Table>(
        sql::Table{.id = {"shop", name},
                   .columns = {{"product_id", "int"}},
                   .foreign_keys = {{{"shop", name}, {"product_id"}, {"shop", "goods"}, {"entity_id"}}}}));
  }
  CHECK(inferred_joins(catalog, "quote") == "quote.product_id=goods.entity_id");
  CHECK(inferred_joins(catalog, "promo") == "promo_line.rule_id=promo.rule_id");
  CHECK(inferred_joins(catalog, "access_rule").empty());
  CHECK(inferred_joins(catalog, "stock").empty());
}

TEST_CASE("shards are in the order of their numbers, and levels of a hierarchy are not shards") {
  const auto catalog = keyless({"pay_2: id", "pay_9: id", "pay_10: id", "base_kind1: id name made changed",
                                "base_kind2: id name made changed kind1_id"});
  CHECK(ranking_in(catalog, "pay", 9) == "pay_10");
  CHECK_THAT(ranking_in(catalog, "kind", 9), has("base_kind1") && has("base_kind2"));
}

TEST_CASE("the shard that holds a named value stands for its family") {
  const schema_index::Index index(keyless({"orders_2024: id", "orders_2025: id"}), *shop_policy());
  schema_index::Question question = index.read("telesales");
  question.values.push_back({{"shop", "orders_2024"}});
  CHECK(index.search(question, 1).tables.at(0).table->id.name == "orders_2024");
}

TEST_CASE("shards are one hit, and copies rank below their originals") {
  const auto catalog = keyless({"orders_2024: id total", "orders_2025: id total", "bak_users: id email", "users: id",
                                "users_tmp: id email", "step1: a", "step2: b"});
  CHECK(ranking_in(catalog, "orders", 9) == "orders_2025");
  CHECK(ranking_in(catalog, "orders of 2024", 9) == "orders_2024");
  CHECK(ranking_in(catalog, "users email", 1) == "users");
  CHECK(ranking_in(catalog, "users tmp", 1) == "users_tmp");
  CHECK(ranking_in(catalog, "step", 9) == "step1 step2");
}

}  // namespace sqlscout::test
