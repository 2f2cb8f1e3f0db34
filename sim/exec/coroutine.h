// Code on a stack of its own, which pauses in one call of resume() and goes on in the next, on any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <boost/context/fiber.hpp>

namespace aivsim {

/// What is paused is never unwound, since a kernel may have faulted, or have no exceptions.
class Coroutine {
 public:
  Coroutine() {}  // NOLINT(modernize-use-equals-default): the union would delete it.
  Coroutine(const Coroutine&) = delete;
  Coroutine& operator=(const Coroutine&) = delete;
  ~Coroutine();

  /// The next resume() runs `entry` from its start, whatever was under way. It must end in a pause().
  void start(std::span<uint8_t> stack, std::function<void()> entry);
  void resume();
  /// Not within a `catch`, whose exception belongs to the thread. A signal's handler may call it, if no
  /// resume() follows.
  void pause();

 private:
  /// What the sanitizers must be told of a stack.
  struct Stack {
    const void* bottom = nullptr;
    size_t bytes = 0;
    void* fiber = nullptr;
  };

  static void leave_for(const Stack& next, void*& fake_frames);
  static void arrive_from(Stack& last, void* fake_frames);
  void forget_fiber();

  std::function<void()> entry_;
  /// Never destroyed. All that it owns is on the stack.
  union {
    boost::context::fiber inside_;
  };
  boost::context::fiber outside_;
  Stack own_;
  Stack caller_;
};

}  // namespace aivsim
