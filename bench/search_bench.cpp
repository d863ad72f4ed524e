// Times building the search index, and searching it, on generated catalogs of three sizes.
//
//   search_bench [MODEL]     MODEL is a value of SQLSCOUT_SEARCH_MODEL, tried on the middle size.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "schema_index/meanings.hpp"
#include "support/text.hpp"

namespace {

using namespace sqlscout;

const std::vector<std::string> nouns = split(
    "account address agent asset batch bill branch budget campaign carrier claim client contract coupon course credit "
    "debt delivery deposit device discount driver employee event expense factory fee grade invoice journal lease "
    "ledger "
    "license loan machine member meter order parcel partner payment permit plan policy price product project quota "
    "receipt refund region route salary sample sensor shift shipment stock supplier task tax ticket vehicle warehouse",
    ' ');

// Of this thread alone, so that other load matters little.
double cpu_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// Tables of 20 commented columns, three of them references by name.
sql::Catalog generate(std::size_t tables, std::mt19937& random) {
  const auto noun = [&] { return nouns[random() % nouns.size()]; };
  const std::size_t count = nouns.size();
  sql::Catalog catalog;
  for (std::size_t i = 0; i < tables; ++i) {
    std::string name = nouns[i % count];
    for (std::size_t rest = i / count; rest > 0; rest /= count) name.insert(0, nouns[rest % count] + '_');
    sql::Table table{
        .id = {"shop", name}, .comment = fmt::format("Each {} of a {}", noun(), noun()), .columns = {{"id", "int"}}};
    for (int column = 1; column < 20; ++column) {
      table.columns.push_back({fmt::format("{}_{}", noun(), column <= 3 ? "id" : noun()), "int",
                               fmt::format("The {} for this {}", noun(), noun())});
    }
    catalog.add(std::make_shared<sql::Table>(std::move(table)));
  }
  return catalog;
}

}  // namespace

int main(int count, char** arguments) {
  std::mt19937 random(1);
  const auto noun = [&] { return nouns[random() % nouns.size()]; };
  for (const std::size_t tables : {200, 2'000, 20'000}) {
    const sql::Catalog catalog = generate(tables, random);
    const double start = cpu_milliseconds();
    const schema_index::Index index(catalog, sql::Policy({}, "shop", {}));
    fmt::print("{} tables: built in {:.0f} ms\n", tables, cpu_milliseconds() - start);

    const auto time_searches = [&](std::string_view label, const auto& interpret) {
      std::vector<double> times;
      for (int i = 0; i < 101; ++i) {
        const std::string text =
            fmt::format("What was the total {} of each {} {} last month, by {}?", noun(), noun(), noun(), noun());
        const double began = cpu_milliseconds();
        schema_index::Question question = index.read(text);
        interpret(question);
        std::ignore = index.search(question, 8);
        times.push_back(cpu_milliseconds() - began);
      }
      std::ranges::sort(times);
      fmt::print("  search {}: median {:.2f} ms, slowest {:.2f} ms\n", label, times[times.size() / 2], times.back());
    };
    time_searches("by words", [](schema_index::Question&) {});
    if (count < 2 || tables != 2'000) continue;
    const auto embedder = schema_index::open_embedder({.model = arguments[1]}, {}, [](const std::string&) {});
    const schema_index::Meanings meanings(index, *embedder, {});
    time_searches("with the model", [&](schema_index::Question& question) {
      meanings.interpret(question, *embedder, Deadline::after(std::chrono::seconds(10)));
    });
  }
}
