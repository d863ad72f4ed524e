#include "relay.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <utility>

namespace sqlscout::test {
namespace {

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int new_tcp_socket() {
  const int made = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (made < 0) throw std::runtime_error("The relay has no socket.");
  const int on = 1;
  ::setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return made;
}

}  // namespace

Relay::Relay(std::vector<std::uint16_t> ports) : ports_(std::move(ports)), listener_(new_tcp_socket()) {
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(listener_, generic, size) != 0 || ::listen(listener_, 16) != 0 ||
      ::getsockname(listener_, generic, &size) != 0) {
    throw std::runtime_error("The relay cannot listen.");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Relay::~Relay() {
  thread_ = {};
  for (const int socket : sockets_) {
    if (socket >= 0) ::close(socket);
  }
  ::close(listener_);
}

Login Relay::reroute(Login login) const {
  login.port = port_;
  return login;
}

std::string Relay::sent() {
  const std::scoped_lock lock(mutex_);
  return sent_;
}

void Relay::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::vector<pollfd> watched;
    watched.reserve(sockets_.size() + 1);
    for (const int socket : sockets_) watched.push_back({.fd = socket, .events = POLLIN});
    watched.push_back({.fd = listener_, .events = POLLIN});
    ::poll(watched.data(), watched.size(), 10);
    for (std::size_t i = 0; i < sockets_.size(); ++i) {
      if (watched[i].revents == 0 || sockets_[i] < 0 || forward(i)) continue;
      ::close(std::exchange(sockets_[i], -1));
      ::close(std::exchange(sockets_[i ^ 1U], -1));
    }
    if (watched.back().revents == 0) continue;
    const sockaddr_in target = loopback(ports_[accepted_++ % ports_.size()]);
    sockets_.push_back(::accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC));
    sockets_.push_back(new_tcp_socket());
    std::ignore = ::connect(sockets_.back(), reinterpret_cast<const sockaddr*>(&target), sizeof target);
  }
}

bool Relay::forward(std::size_t from) {
  std::array<char, 16384> buffer{};
  const ssize_t size = ::read(sockets_[from], buffer.data(), buffer.size());
  if (size <= 0) return false;
  const std::string_view bytes(buffer.data(), static_cast<std::size_t>(size));
  if (from % 2 == 0) {
    const std::scoped_lock lock(mutex_);
    sent_ += bytes;
    ++requests_;
  }
  return from / 2 < silent_below_ || ::send(sockets_[from ^ 1U], bytes.data(), bytes.size(), MSG_NOSIGNAL) == size;
}

}  // namespace sqlscout::test
