#include "sim/exec/coroutine.h"

#include <memory>
#include <utility>

// The sanitizers' own, and so null without them.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_frames, const void* bottom, size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_frames, const void** bottom, size_t* bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, size_t bytes);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace aivsim {
namespace {

struct BorrowedStack {
  static void deallocate(boost::context::stack_context& /*stack*/) noexcept {}
};

}  // namespace

Coroutine::~Coroutine() { forget_fiber(); }

void Coroutine::forget_fiber() {
  if (own_.fiber != nullptr) __tsan_destroy_fiber(own_.fiber);
  if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(own_.bottom, own_.bytes);
}

[[gnu::always_inline]] inline void Coroutine::leave_for(const Stack& next, void*& fake_frames) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&fake_frames, next.bottom, next.bytes);
  if (next.fiber != nullptr) __tsan_switch_to_fiber(next.fiber, 0);
}

void Coroutine::arrive_from(Stack& last, void* fake_frames) {
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(fake_frames, &last.bottom, &last.bytes);
}

void Coroutine::start(std::span<uint8_t> stack, std::function<void()> entry) {
  forget_fiber();
  own_ = {stack.data(), stack.size(), __tsan_create_fiber != nullptr ? __tsan_create_fiber(0) : nullptr};
  entry_ = std::move(entry);
  boost::context::stack_context bounds;
  bounds.size = stack.size();
  bounds.sp = stack.data() + stack.size();
  std::construct_at(&inside_, std::allocator_arg,
                    boost::context::preallocated(bounds.sp, bounds.size, bounds), BorrowedStack(),
                    [this](boost::context::fiber&& caller) {
                      arrive_from(caller_, nullptr);
                      outside_ = std::move(caller);
                      entry_();
                      return std::move(outside_);
                    });
}

void Coroutine::resume() {
  if (own_.fiber != nullptr) caller_.fiber = __tsan_get_current_fiber();
  void* fake_frames = nullptr;
  leave_for(own_, fake_frames);
  inside_ = std::move(inside_).resume();
  arrive_from(own_, fake_frames);
}

void Coroutine::pause() {
  void* fake_frames = nullptr;
  leave_for(caller_, fake_frames);
  outside_ = std::move(outside_).resume();
  arrive_from(caller_, fake_frames);
}

}  // namespace aivsim
