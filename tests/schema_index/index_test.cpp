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

std::string ranking(std::string_view question, std::size_t limit = 10) {
  std::vector<std::string> names;
  for (const auto& hit : schema_index::Index(*shop_catalog(), *shop_policy()).search(question, limit)) {
    names.push_back(hit.table->id.name);
  }
  return join(names, " ");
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
  CHECK(ranking("order") == "orders order_items");
  CHECK(ranking("Which of the customers?") == "customers orders");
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
  CHECK(index.search("refunded orders", 1).at(0).why == "name: orders; values: refunded");
  CHECK(index.search("金额", 1).at(0).why == "column comments: 金额");
}

TEST_CASE("what the policy hides is neither found nor named") {
  CHECK(ranking("salaries").empty());
  const auto catalog = shop_catalog();
  const auto orders = schema_index::visible(catalog->tables()[2], *catalog, *shop_policy());
  REQUIRE(orders->foreign_keys.size() == 1);
  CHECK(orders->foreign_keys[0].to.name == "customers");
  const auto incoming = schema_index::visible_keys_to({"shop", "customers"}, *catalog, *shop_policy());
  REQUIRE(incoming.size() == 1);
  CHECK(incoming[0].from.name == "orders");
}

TEST_CASE("an index is built again only for another catalog") {
  schema_index::Publisher publisher;
  const auto policy = shop_policy();
  const auto catalog = shop_catalog();
  const auto first = publisher.index_of(catalog, policy);
  CHECK(publisher.index_of(catalog, policy) == first);
  CHECK(publisher.index_of(std::make_shared<sql::Catalog>(), policy)->search("orders", 5).empty());
  CHECK(first->search("orders", 5).size() == 2);
}

}  // namespace sqlscout::test
