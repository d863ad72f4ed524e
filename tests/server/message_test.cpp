#include "server/message.hpp"

#include <random>

#include "harness/catch.hpp"
#include "harness/wire.hpp"
#include "server/limits.hpp"
#include "server/session.hpp"
#include "stand_in.hpp"

namespace sqlscout::test {
namespace {

void check_unreadable(const server::Message& message, const std::string& id, const std::string& cause) {
  REQUIRE(message.unreadable);
  CHECK(message.unreadable->id == id);
  CHECK_THAT(message.unreadable->error.what(), has(cause));
}

}  // namespace

TEST_CASE("lines are read as people save them, in any pieces") {
  const std::string stream = "\uFEFF{\"a\":\"订\"}\r\n\r\n  \n\uFEFF\n[2]\n{\"last\":true}";
  server::LineReader reader;
  nlohmann::json bodies;
  const std::size_t piece = GENERATE(1, 2, 7, 1000);
  for (std::size_t at = 0; at < stream.size(); at += piece) {
    for (const auto& message : reader.feed(stream.substr(at, piece))) bodies.push_back(message.body);
  }
  for (const auto& message : reader.finish()) bodies.push_back(message.body);
  CHECK(bodies.dump() == R"([{"a":"订"},[2],{"last":true}])");
}

TEST_CASE("an unreadable message keeps its id and names the cause") {
  const auto nested = [](std::size_t depth) {
    return R"({"a":)" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + R"(, "id" : 5})";
  };
  CHECK_FALSE(server::read_message(nested(server::max_message_depth)).unreadable);
  check_unreadable(server::read_message(nested(server::max_message_depth + 1)), "5", "64 levels");
  check_unreadable(server::read_message(nested(200'000)), "5", "64 levels");
  check_unreadable(server::read_message("{\"a\":\"\xD6\xD0\",\"id\":\"x\"}"), R"("x")", "UTF-8");
  check_unreadable(server::read_message(std::string("{\"id\":1}\0x", 10)), "1", "not valid JSON");
  check_unreadable(server::read_message(R"({"id":[1],"a":{"id":2},})"), "", "not valid JSON");
  const nlohmann::json many = {{"a", std::vector<int>(server::max_message_values)}, {"id", 6}};
  check_unreadable(server::read_message(many.dump()), "6", "100000 values");
}

TEST_CASE("a huge line is skipped, its id found at the far end, and the next line read") {
  server::LineReader reader;
  const std::string block(server::mebibyte, 'x');
  CHECK(reader.feed(R"({"params":{"id":1,"sql":")").empty());
  for (std::size_t bytes = 0; bytes <= server::max_message_bytes; bytes += block.size()) reader.feed(block);
  const auto messages = reader.feed("\"},\"id\":2}\n{\"id\":3}\n");
  REQUIRE(messages.size() == 2);
  check_unreadable(messages[0], "2", "16 MiB");
  CHECK(messages[1].body.at("id") == 3);
}

TEST_CASE("whatever arrives, only well-formed replies leave") {
  const std::vector<std::string> seeds = {
      request_line(1, "tools/call", {{"name", "echo"}, {"arguments", {{"text", "a\"订"}}}}),
      request_line(2, "prompts/get", {{"name", "greet"}, {"arguments", {{"who", "x"}}}}),
      R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26"}})",
      R"([{"jsonrpc":"2.0","id":"a","method":"resources/read","params":{"uri":"note://a"}}])"};
  const std::vector<std::string> scraps = {"",  "\"", "\\",   "{", "}",    "[",      "]",
                                           ",", ":",  "null", "1", "\xFF", "\\ud800"};
  std::mt19937 random(GENERATE(1U, 2U));
  StandIn service;
  int results = 0;
  server::Session session(service, [&](const std::string& text) {
    const auto reply = nlohmann::json::parse(text);
    const auto& first = reply.is_array() ? reply[0] : reply;
    REQUIRE(first.contains("result") != first.contains("error"));
    results += first.contains("result") ? 1 : 0;
  });
  for (int round = 0; round < 1000; ++round) {
    std::string text = seeds[random() % seeds.size()];
    for (auto edits = random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % text.size();
      const std::size_t length = random() % 4;
      text.replace(at, length, scraps[random() % scraps.size()]);
    }
    std::vector<server::Session::Job> jobs;
    session.receive(server::read_message(text), jobs);
    for (const auto& job : jobs) job();
  }
  CHECK(results > 100);
}

}  // namespace sqlscout::test
