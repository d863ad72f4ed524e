#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include "embedding_helpers.hpp"
#include "harness/stand_in_model.hpp"
#include "schema_index/embeddings/hub.hpp"
#include "schema_index/embeddings/vector_cache.hpp"
#include "support/files.hpp"

namespace sqlscout::test {
namespace {

using schema_index::VectorCache;

// Writes past this size fail, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::ignore = std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

// A hundred texts, each with a vector that is its own number over and over.
struct NumberedTexts {
  explicit NumberedTexts(int hundred) {
    for (int number = hundred * 100; number < (hundred + 1) * 100; ++number) {
      texts.push_back(std::to_string(number));
      vectors.append(std::vector(384, static_cast<float>(number)));
    }
  }

  void store_in(VectorCache&& cache) const { cache.store(texts, vectors); }

  // What is found must be right.
  [[nodiscard]] int count_in(VectorCache&& cache) const {
    int count = 0;
    for (std::size_t i = 0; const std::vector<float>& found : cache.find(texts)) {
      if (!found.empty() && !std::ranges::equal(found, vectors[i])) FAIL("Wrong vector for " << texts[i]);
      count += found.empty() ? 0 : 1;
      ++i;
    }
    return count;
  }

  std::vector<std::string> texts;
  schema_index::Vectors vectors;
};

// A hub with one model, whose one file holds "abc".
struct StandInHub {
  explicit StandInHub(std::vector<ScriptedReply> script) : server(std::move(script)) {
    settings.hub_url = server.settings().openai_base_url + "/";
  }

  [[nodiscard]] std::string fetch() const {
    const schema_index::HubModel model{
        "maker/tiny", "r1", {{"vocab.txt", 3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}}};
    return read_text_file(fetch_model(model, settings, {}, ignore_progress) + "/vocab.txt");
  }
  [[nodiscard]] std::string path(const std::string& name) const {
    return settings.cache_folder + "/models-v1/maker/tiny/r1/" + name;
  }

  StandInModel server;
  ScratchSearchSettings settings;
};

}  // namespace

TEST_CASE("embedding: the cache keeps models apart, and drops the oldest vectors when full") {
  const ScratchSearchSettings settings;
  constexpr std::size_t capacity = 600'000;
  for (int i = 0; i < 10; ++i) NumberedTexts(i).store_in({settings, "a", capacity});
  CHECK(NumberedTexts(9).count_in({settings, "a"}) == 100);
  CHECK(NumberedTexts(9).count_in({settings, "b"}) == 0);
  CHECK(NumberedTexts(0).count_in({settings, "a"}) == 0);
  CHECK(std::filesystem::file_size(settings.cache_folder + "/vectors-v1.sqlite") < capacity + 250'000);
}

TEST_CASE("embedding: a damaged cache gives no wrong vector, and is rebuilt") {
  const ScratchSearchSettings settings;
  const std::string path = settings.cache_folder + "/vectors-v1.sqlite";
  const NumberedTexts texts(0);
  texts.store_in({settings, "a"});
  const int place = GENERATE(0, 100, 16'384, 32'768, 80'000, 150'000);
  if (GENERATE(true, false)) {
    std::filesystem::resize_file(path, static_cast<std::size_t>(place));
  } else {
    std::fstream(path, std::ios::in | std::ios::out).seekp(place) << std::string(200, 'x');
  }
  INFO(place);
  CHECK(texts.count_in({settings, "a"}) < 100);
  texts.store_in({settings, "a"});
  CHECK(texts.count_in({settings, "a"}) == 100);
}

TEST_CASE("embedding: the cache survives a full disk, and writers that are killed") {
  const ScratchSearchSettings settings;
  NumberedTexts(0).store_in({settings, "a"});
  {
    const FileSizeLimit full(std::filesystem::file_size(settings.cache_folder + "/vectors-v1.sqlite"));
    NumberedTexts(1).store_in({settings, "a"});
  }
  CHECK(NumberedTexts(1).count_in({settings, "a"}) == 0);
  const NumberedTexts contested(1);
  for (int round = 1; round <= 5; ++round) {
    std::array<pid_t, 2> writers{};
    for (pid_t& writer : writers) {
      writer = ::fork();
      REQUIRE(writer >= 0);
      if (writer != 0) continue;
      for (int i = 0; i < 1000; ++i) contested.store_in({settings, "a"});
      ::_exit(0);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(7 * round));
    for (const pid_t writer : writers) {
      ::kill(writer, SIGKILL);
      ::waitpid(writer, nullptr, 0);
    }
    CHECK(NumberedTexts(0).count_in({settings, "a"}) == 100);
    CHECK(contested.count_in({settings, "a"}) % 100 == 0);
  }
}

TEST_CASE("embedding: a model is downloaded once, however many ask, and again if it is damaged") {
  const StandInHub hub({{"", 302, "Location: /elsewhere\r\n"}, {"abc"}});
  auto other = std::async(std::launch::async, [&] { return hub.fetch(); });
  CHECK(hub.fetch() == "abc");
  CHECK(other.get() == "abc");
  REQUIRE(hub.server.requests().size() == 2);
  CHECK(hub.server.requests()[0].head.starts_with("GET /v1/maker/tiny/resolve/r1/vocab.txt "));
  std::ofstream(hub.path("vocab.txt")) << "abd";
  CHECK(hub.fetch() == "abc");
}

TEST_CASE("embedding: a broken download goes on where it stopped, or starts again") {
  const ScriptedReply broken{"a", 200, "Content-Length: 3\r\nRetry-After-Ms: 1\r\n"};
  const ScriptedReply rest{"bc", 206, "Content-Range: bytes 1-2/3\r\n"};
  const ScriptedReply whole{"abc", 200, "Content-Length: 3\r\n"};
  const StandInHub hub({broken, refuses(404, "Gone."), GENERATE_COPY(rest, whole)});
  CHECK(embedding_failure([&] { std::ignore = hub.fetch(); }).contains("HTTP 404"));
  CHECK_FALSE(std::filesystem::exists(hub.path("vocab.txt")));
  CHECK(hub.fetch() == "abc");
  CHECK(hub.server.requests().at(2).head.contains("Range: bytes=1-"));
}

TEST_CASE("embedding: a wrong download, or one that fills the disk, leaves nothing") {
  const StandInHub hub({{GENERATE("abd", "ab", "<html>Log in first</html>")}, {"abc"}});
  CHECK(embedding_failure([&] { std::ignore = hub.fetch(); }).contains("wrong checksum"));
  const std::string failure = embedding_failure([&] {
    const FileSizeLimit full(1);
    std::ignore = hub.fetch();
  });
  CHECK(failure.contains("Cannot write"));
  CHECK_FALSE(std::filesystem::exists(hub.path("vocab.txt")));
  CHECK_FALSE(std::filesystem::exists(hub.path("vocab.txt.part")));
}

}  // namespace sqlscout::test
