#include <algorithm>
#include <thread>

#include "harness/catch.hpp"
#include "harness/servers.hpp"
#include "support/text.hpp"
#include "tools/descriptions.hpp"
#include "tools/query.hpp"
#include "tools/values/collation.hpp"
#include "tools/values/discretion.hpp"
#include "tools/values/value_index.hpp"

namespace sqlscout::test {
namespace {

using Spellings = std::vector<std::string>;

// One source with its profile, used as the tools use it.
class Profiled {
 public:
  explicit Profiled(const SourceSettings& settings) : state_(settings, {}) {}

  // As "table.column=value", strongest first.
  Spellings match(std::string_view question, const Spellings& tables = {}) {
    tools::Context context = new_context();
    std::vector<sql::TableName> candidates;
    for (const std::string& table : tables) candidates.push_back({state_.source.settings().login.database, table});
    if (!catalog_) catalog_ = state_.source.schema().whole(context.deadline());
    Spellings found;
    for (const tools::ValueMatch& match : state_.values.match(question, candidates, catalog_, context)) {
      found.push_back(fmt::format("{}.{}={}", match.table.name, match.column, match.value));
    }
    return found;
  }

  void build() {
    match("");
    while (state_.values.is_building()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  std::string ddl(const std::string& table) {
    tools::Context context = new_context();
    tools::Reply reply(tools::Format::text, context.limits().max_result_bytes);
    return tools::describe_tables(context, reply, tools::find_tables(context, Spellings{table}).tables).at(0).ddl;
  }

  std::string warnings(const std::string& sql) {
    tools::Context context = new_context();
    tools::Reply reply(tools::Format::text, context.limits().max_result_bytes);
    return join(tools::send_guarded(context, reply, sql, {}, [](const sql::ApprovedQuery&) {}).warnings, "\n");
  }

 private:
  tools::Context new_context() { return {state_, call_}; }

  tools::SourceState state_;
  server::Call call_;
  std::shared_ptr<const sql::Catalog> catalog_;
};

constexpr std::string_view stores_script = R"(
  CREATE TABLE stores (id INT PRIMARY KEY, tenant INT, region VARCHAR(20), zone VARCHAR(20) COLLATE utf8mb4_bin,
    manager VARCHAR(40), extra VARCHAR(60), api_key VARCHAR(40)) CHARSET utf8mb4;
  INSERT INTO stores VALUES (1, 1, 'East China', 'east_china', 'Quill', 'a@example.com', 'sesame'),
    (2, 1, 'East China', 'east_china', 'Quill', 'b@example.com', 'sesame'),
    (3, 2, 'Réunion', 'overseas', 'Vesper', 'c@example.com', 'sesame');
  CREATE TABLE drugs (title VARCHAR(40)) CHARSET utf8mb4;
  INSERT INTO drugs VALUES ('阿莫西林胶囊'), ('布洛芬片');
  CREATE VIEW regions AS SELECT region FROM stores)";

std::size_t server_counter(TestServer& server, std::string_view name) {
  return std::stoul(server.run(fmt::format("SHOW GLOBAL STATUS LIKE '{}'", name)).at(0).at(1));
}

Spellings named_by(std::string_view question, Spellings stored, bool is_candidate = true) {
  tools::values::ValueIndex index(1 << 20);
  const sql::TableName id{"shop", "customers"};
  index.put({.id = id, .columns = {{.name = "kind", .values = std::move(stored)}}, .names = {"customers", "kind"}});
  Spellings found;
  for (const auto& match : index.match(tools::values::terms_of(question), {&id, is_candidate ? 1U : 0U})) {
    if (std::ranges::count(found, match.value) == 0) found.push_back(match.value);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

TEST_CASE("values: a question finds the stored spelling") {
  CHECK(named_by("sales in east china?", {"East China", "east_china", "EastChina", "North China"}) ==
        Spellings{"East China", "EastChina", "east_china"});
  CHECK(named_by("上月阿莫西林卖了多少", {"阿莫西林胶囊", "注射用阿莫西林钠", "阿司匹林"}, false) ==
        Spellings{"注射用阿莫西林钠", "阿莫西林胶囊"});
  CHECK(named_by("华东的销售额", {"华东区", "华南区"}, false) == Spellings{"华东区"});
  CHECK(named_by("用微信付的", {"微信支付", "现金"}) == Spellings{"微信支付"});
  CHECK(named_by("orders from sao paulo", {"São Paulo"}, false) == Spellings{"São Paulo"});
  CHECK(named_by("refunds in CA", {"refunded", "CA", "IN"}) == Spellings{"CA", "refunded"});
  CHECK(named_by("iphone sales", {"Apple iPhone 8"}) == Spellings{"Apple iPhone 8"});
  CHECK(named_by("paypal or WeChat", {"PayPal", "wechat"}) == Spellings{"PayPal", "wechat"});
  CHECK(named_by("rock tracks", {"Rock", "Rock In Rio"}) == Spellings{"Rock"});
  CHECK(named_by("iphone sales", {"Apple iPhone 8"}, false).empty());
}

TEST_CASE("values: common words, digits and single characters name nothing") {
  CHECK(named_by("Is it a total of 2024 or no more than 1, for all of us?",
                 {"IT", "A", "Total", "2024", "1", "No", "All", "US", "For All Time", ""})
            .empty());
  CHECK(named_by("男的有多少，其他的呢", {"男", "有", "其他", "多少钱"}).empty());
  CHECK(named_by("how many customers", {"Customer Service"}).empty());
}

TEST_CASE("values: a list that does not fit in memory becomes partial") {
  tools::values::ValueIndex index(20'000);
  tools::values::ColumnValues column{.name = "title", .complete = true};
  for (int i = 0; i < 1000; ++i) column.values.push_back(fmt::format("title {}", i));
  index.put({.id = {"shop", "books"}, .columns = {column}});
  const auto kept = index.find({"shop", "books"})->columns.at(0);
  CHECK(kept.values.size() < 200);
  CHECK_FALSE(kept.complete);
}

TEST_CASE("values: columns about people are not read, whatever is protected") {
  const sql::Policy policy({.protect = {"none"}}, "shop", {});
  const auto is_read = [&](const std::string& table, const std::string& column, const std::string& comment = {}) {
    const sql::Table described{.id = {"shop", table},
                               .columns = {{.name = column, .type = "varchar(40)", .comment = comment}}};
    return !tools::values::columns_to_profile(described, policy).empty();
  };
  for (const char* column : {"first_name", "LastName", "customer_name", "receiver_name", "created_by", "username",
                             "contact", "email", "mobile", "address2", "remark", "password", "姓名", "收货人"}) {
    CAPTURE(column);
    CHECK_FALSE(is_read("orders", column));
  }
  for (const char* table : {"customers", "ums_member", "user_info", "Employee", "员工表"}) {
    CAPTURE(table);
    CHECK_FALSE(is_read(table, "name"));
    CHECK(is_read(table, "city"));
  }
  CHECK_FALSE(is_read("t1", "f1", "联系人姓名"));
  CHECK(is_read("products", "name"));
  CHECK(is_read("customer_group", "name"));
  CHECK(is_read("orders", "status", "Status for the customer"));
}

TEST_CASE("values: what looks personal or secret is withheld") {
  for (const char* value : {"a@example.com", "+1 (555) 010-0199", "138****5678", "12 Mill Lane", "中山路18号",
                            "9f86d081884c7d65", "https://example.com", "two\nlines", "10.20.30.40"}) {
    CAPTURE(value);
    CHECK(tools::values::must_withhold(value));
  }
  for (const char* value : {"East China", "PG-13", "pending_payment", "iPhone 15 Pro", "阿莫西林胶囊", "2024"}) {
    CAPTURE(value);
    CHECK_FALSE(tools::values::must_withhold(value));
  }
  CHECK(tools::values::look_like_people(Spellings{"Mary Quill", "Odo Vesper", "Ib Tarn"}));
  CHECK(tools::values::look_like_people(Spellings{"张三", "李四", "阿布"}));
  CHECK_FALSE(tools::values::look_like_people(Spellings{"黄色", "白色", "金色"}));
}

TEST_CASE("values: nothing that the server finds equal is called unknown") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  const Spellings texts{"paid", "Paid", "paid ", "páid", "ｐａｉｄ", "Straße", "Strasse", "Strase", "Søn",
                        "Son",  "か",   "カ",    "😀",   "😁",       "Müller", "Mueller", "北京"};
  Spellings collations{"utf8mb4_bin", "utf8mb4_general_ci", "utf8mb4_unicode_ci", "utf8mb4_german2_ci"};
  collations.emplace_back(server.is_mariadb() ? "utf8mb4_unicode_520_nopad_ci" : "utf8mb4_0900_ai_ci");
  const std::string all = fmt::format("(SELECT _utf8mb4'{}' AS t)", join(texts, "' AS t UNION ALL SELECT _utf8mb4'"));
  for (const std::string& collation : collations) {
    for (const auto& pair :
         server.run(fmt::format("SELECT a.t, b.t FROM {0} a JOIN {0} b ON a.t = b.t COLLATE {1}", all, collation))) {
      CAPTURE(collation, pair);
      CHECK(tools::values::may_be_among(pair[0], Spellings{pair[1]}, collation));
    }
    CHECK_FALSE(tools::values::may_be_among("unpaid", Spellings{"paid", "北京"}, collation));
  }
}

TEST_CASE("values: the first search starts the profile, and schemas and warnings then use it") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  Profiled shop(server.settings(server.create_database(stores_script)));
  CHECK_FALSE(shop.ddl("stores").contains("values of"));
  CHECK(shop.warnings("SELECT id FROM stores WHERE region = 'East'").empty());

  shop.build();
  CHECK(shop.match("east china") == Spellings{"stores.region=East China", "stores.zone=east_china"});
  CHECK(shop.match("阿莫西林的销量") == Spellings{"drugs.title=阿莫西林胶囊"});
  CHECK(shop.match("Quill Vesper sesame a@example.com", {"stores"}).empty());
  CHECK(shop.ddl("stores").ends_with(
      ");\n-- values of region: 'East China', 'Réunion'\n-- values of zone: 'east_china', 'overseas'\n"));

  CHECK(shop.warnings("SELECT id FROM stores WHERE region IN ('east china', 'reunion', '')").empty());
  CHECK(shop.warnings("SELECT id FROM stores WHERE manager = 'Quil'").empty());
  CHECK(shop.warnings("SELECT id FROM stores WHERE region = 'Reunon'").ends_with("first: 'Réunion', 'East China'."));
  CHECK(shop.warnings("SELECT id FROM stores WHERE zone = 'Overseas'").starts_with("'Overseas' is no known value"));

  const std::size_t selects = server_counter(server, "Com_select");
  shop.match("east china", {"stores", "drugs"});
  CHECK(server_counter(server, "Com_select") == selects);
}

TEST_CASE("values: a first search reads its candidates without waiting for the profile") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  SourceSettings settings = server.settings(server.create_database(stores_script));
  SECTION("when the background has no time") {
    settings.values.time = {};
    CHECK(Profiled(settings).match("阿莫西林 in east china", {"drugs"}) == Spellings{"drugs.title=阿莫西林胶囊"});
  }
  SECTION("unless it is turned off") {
    settings.values.rows = 0;
    Profiled shop(settings);
    shop.build();
    CHECK(shop.match("阿莫西林", {"drugs"}).empty());
  }
}

TEST_CASE("values: the profile holds only what the policy shows") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  SourceSettings settings = server.settings(server.create_database(stores_script));
  settings.policy.tables = {"!drugs"};
  settings.policy.row_filters = {{"stores", "tenant = 1"}};
  GENERATE(true, false) ? settings.policy.protect.emplace_back("stores.zone")
                        : settings.policy.columns.emplace_back("!stores.zone");
  Profiled shop(settings);
  shop.build();
  CHECK(shop.match("east china, Réunion, overseas, 阿莫西林", {"stores", "drugs"}) ==
        Spellings{"stores.region=East China"});
}

TEST_CASE("values: a large table is read within the budget, and further only by its indexes") {
  TestServer& server = shared_server(GENERATE(from_range(flavours())));
  SourceSettings settings = server.settings(server.create_database(R"(
    CREATE TABLE d (n INT); INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
    CREATE TABLE sales (id INT PRIMARY KEY, state VARCHAR(9), channel VARCHAR(9), item VARCHAR(30), KEY (state), KEY (item));
    INSERT INTO sales SELECT n, 'paid', 'web', CONCAT('item ', n)
      FROM (SELECT a.n * 1000 + b.n * 100 + c.n * 10 + d.n AS n FROM d a, d b, d c, d) numbers;
    INSERT INTO sales VALUES (10000, 'void', 'kiosk', 'Walnut Desk Lamp');
    ANALYZE TABLE sales)"));
  settings.values.rows = 200;
  const auto rows_read = [&] {
    return server_counter(server, "Handler_read_next") + server_counter(server, "Handler_read_rnd_next");
  };
  Profiled shop(settings);
  shop.ddl("sales");
  const std::size_t before = rows_read();
  shop.build();
  CHECK(shop.match("price of the walnut desk lamp", {"sales"}) == Spellings{"sales.item=Walnut Desk Lamp"});
  CHECK(rows_read() - before < 10'000);
  CHECK(
      shop.ddl("sales").ends_with("-- values of state: 'paid', 'void'\n-- values of channel (partial list): 'web'\n"));
  CHECK(shop.warnings("SELECT id FROM sales WHERE channel = 'kiosk' AND item = 'Stool'").empty());
  CHECK(shop.warnings("SELECT id FROM sales WHERE state = 'voided'").contains("'void', 'paid'"));
}

}  // namespace sqlscout::test
