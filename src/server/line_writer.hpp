// Writes lines to a descriptor from any thread, in order, and never blocks: the caller's own thread writes what fits,
// and the io_context the rest, as the reader makes room.
#pragma once

#include <boost/asio/posix/stream_descriptor.hpp>
#include <deque>
#include <functional>
#include <mutex>
#include <string>

namespace sqlscout::server {

class LineWriter {
 public:
  using Callback = std::function<void()>;

  // `when_closed` is called, perhaps more than once, as soon as nobody can read any more. It must not block.
  LineWriter(boost::asio::posix::stream_descriptor output, Callback when_closed);

  void write(std::string line);

  // Returns true if at most `bytes` are unwritten. Otherwise `later` is called once all are written.
  // Only the latest such callback is kept.
  bool is_within(std::size_t bytes, Callback later);

 private:
  void flush();
  void resume();

  std::mutex mutex_;
  boost::asio::posix::stream_descriptor output_;
  Callback when_closed_;
  Callback when_drained_;
  std::deque<std::string> lines_;
  std::size_t written_ = 0;  // Of the first line.
  std::size_t unwritten_ = 0;
};

}  // namespace sqlscout::server
