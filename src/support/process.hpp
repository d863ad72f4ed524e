// A child program that never outlives this one. Start it from a thread that lives as long as the child should:
// Linux ties the child to the thread, not to the process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sqlscout {

struct Command {
  std::vector<std::string> arguments;              // The first is the program, looked up in PATH. No shell is involved.
  std::map<std::string, std::string> environment;  // Added to ours.
  std::string log_file;                            // Takes its stderr, and its stdout too unless that is piped.
  bool piped = false;                              // Whether we write its stdin and read its stdout.
};

class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Asks the child to end, and kills it if it does not.
  ~Process();

  // Descriptors for a piped child's stdin and stdout.
  [[nodiscard]] int input() const { return input_; }
  [[nodiscard]] int output() const { return output_; }
  void close_input();
  void close_output();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  // The exit code (128 + N after signal N), or nothing if it still runs when `patience` is over.
  std::optional<int> wait(std::chrono::milliseconds patience);

 private:
  pid_t id_ = -1;
  int input_ = -1;
  int output_ = -1;
  std::optional<int> exit_code_;
};

// The full path of a program in PATH or in the system's sbin folders.
std::optional<std::string> find_program(const std::string& name);

}  // namespace sqlscout
