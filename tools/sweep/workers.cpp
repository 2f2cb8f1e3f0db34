#include "tools/sweep/workers.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <optional>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "isa/base/diagnostic.h"
#include "isa/base/strings.h"
#include "sim/launch.h"

namespace aivsim::sweep {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kTickMilliseconds = 50;
/// A reply begins with one of these.
constexpr char kResultMark = '=';
constexpr char kErrorMark = '!';

volatile std::sig_atomic_t stop_signal = 0;

/// While it lives, SIGINT and SIGTERM only set stop_signal, unless they were being ignored.
class StopSignals {
 public:
  StopSignals() {
    stop_signal = 0;
    for (auto& [number, previous] : handlers_) {
      previous = std::signal(number, [](int caught) { stop_signal = caught; });
      if (previous == SIG_IGN) static_cast<void>(std::signal(number, SIG_IGN));
    }
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    for (const auto& [number, previous] : handlers_) static_cast<void>(std::signal(number, previous));
  }

 private:
  std::array<std::pair<int, void (*)(int)>, 2> handlers_{{{SIGINT, nullptr}, {SIGTERM, nullptr}}};
};

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

[[noreturn]] void serve(int socket, pid_t parent, const Work& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  static_cast<void>(std::signal(SIGINT, SIG_IGN));
  static_cast<void>(std::signal(SIGTERM, SIG_DFL));
  size_t task = 0;
  while (getppid() == parent && recv(socket, &task, sizeof task, MSG_WAITALL) == sizeof task) {
    std::string reply;
    try {
      reply = kResultMark + work.run(task);
    } catch (const InputError& error) {
      reply = kErrorMark + printable(to_string(error.loc()) + ": " + error.what());
    } catch (const std::exception& error) {
      reply = kErrorMark + printable(error.what());
    }
    if (!send_all(socket, reply + '\n')) break;
  }
  _exit(0);
}

class Worker {
 public:
  /// It is one of `workers`.
  Worker(const Work& work, size_t workers) {
    std::array<int, 2> ends{};
    const pid_t parent = getpid();
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) fail();
    pid_ = fork();
    if (pid_ == 0) {
      share_host_cores(workers);
      serve(ends[1], parent, work);
    }
    close(ends[1]);
    socket_ = ends[0];
    if (pid_ > 0) return;
    close(socket_);
    fail();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    stop();
    close(socket_);
  }

  void give(size_t next) {
    task = next;
    began_ = Clock::now();
    // If it has died, receive() will tell.
    send_all(socket_, {reinterpret_cast<const char*>(&next), sizeof next});
  }

  /// Call when the socket is ready. Nothing, if the reply is not yet whole.
  std::optional<std::pair<Work::Ending, std::string>> receive() {
    std::array<char, 4096> bytes{};
    const ssize_t size = recv(socket_, bytes.data(), bytes.size(), 0);
    if (size < 0 && errno == EINTR) return std::nullopt;
    if (size <= 0) {
      const int status = stop();
      return {{Work::Ending::kCrashed,
               WIFSIGNALED(status) ? fmt::format("its process died of signal {} ({})", WTERMSIG(status),
                                                 sigdescr_np(WTERMSIG(status)))
                                   : fmt::format("its process exited with status {}", WEXITSTATUS(status))}};
    }
    reply_.append(bytes.data(), size);
    if (!reply_.ends_with('\n')) return std::nullopt;
    const std::string line = std::exchange(reply_, {});
    if (line[0] == kErrorMark) throw InputError({}, "{}", line.substr(1, line.size() - 2));
    return {{Work::Ending::kDone, line.substr(1, line.size() - 2)}};
  }

  int socket() const { return socket_; }
  double seconds() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }

  size_t task = 0;

 private:
  [[noreturn]] static void fail() {
    throw InputError({}, "cannot start a worker: {}; try fewer --jobs",
                     std::generic_category().message(errno));
  }

  /// Returns its wait status.
  int stop() {
    int status = 0;
    if (pid_ <= 0) return status;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

  pid_t pid_ = 0;
  int socket_ = -1;
  Clock::time_point began_;
  std::string reply_;
};

}  // namespace

int run_tasks(std::span<const size_t> tasks, const Work& work) {
  const StopSignals signals;
  std::list<Worker> workers;
  size_t next = 0;
  while (stop_signal == 0 && (next < tasks.size() || !workers.empty())) {
    while (workers.size() < work.workers && next < tasks.size())
      workers.emplace_back(work, std::min(work.workers, tasks.size())).give(tasks[next++]);
    std::vector<pollfd> sockets;
    for (const Worker& worker : workers) sockets.push_back({worker.socket(), POLLIN, 0});
    poll(sockets.data(), sockets.size(), kTickMilliseconds);
    auto worker = workers.begin();
    for (const pollfd& socket : sockets) {
      auto reply = socket.revents != 0 ? worker->receive() : std::nullopt;
      if (!reply && worker->seconds() > work.timeout_seconds)
        reply = {Work::Ending::kTimedOut, fmt::format("it was stopped after {} s", work.timeout_seconds)};
      // A scheduler sends its SIGTERM to the workers too, and that is no crash.
      if (!reply || (stop_signal != 0 && reply->first != Work::Ending::kDone)) {
        ++worker;
        continue;
      }
      const size_t task = worker->task;
      if (reply->first == Work::Ending::kDone && next < tasks.size()) {
        (worker++)->give(tasks[next++]);
      } else {
        worker = workers.erase(worker);
      }
      work.done(task, reply->first, reply->second);
    }
    work.tick();
  }
  return stop_signal;
}

}  // namespace aivsim::sweep
