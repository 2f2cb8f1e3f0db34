// A kernel's outline: parameters, loops, branches, vector functions and synchronisation.
#pragma once

#include <functional>

#include "isa/builder/values.h"

namespace aivsim::pl {

class Recorder;
using Body = std::function<void()>;

inline constexpr int64_t kUsableUbBytes = int64_t{248} * 1024;

/// From its construction to finish(), this thread's builder calls add to it. A mistake throws InputError with
/// the C++ line that made it.
class Kernel {
 public:
  explicit Kernel(std::string name, int64_t ub_bytes = kUsableUbBytes, Here here = {});
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  // Each adds the next parameter.
  Ptr pointer(std::string name, DType element, Here here = {});
  Scalar scalar(std::string name, DType type, Here here = {});
  Scalar index(std::string name, Here here = {});

  Program finish(Here here = {});

 private:
  Recorder& recorder(const Here& here);

  std::unique_ptr<Recorder> recorder_;
};

/// `for (Scalar i : pl::range(n))` runs its C++ body once, and makes a loop of it.
class Range {
 public:
  Range(const Amount& first, const Amount& limit, const Amount& step);

  struct End {};
  struct Iterator {
    Range* range;
    Scalar operator*() const { return Scalar(range->counter_); }
    void operator++();
    bool operator!=(End /*end*/) const { return range != nullptr; }
  };
  Iterator begin();
  static End end() { return {}; }

 private:
  void close();

  Here here_;
  std::vector<ValueId> bounds_;
  ValueId counter_ = 0;
};

/// Only the first form can be a hardware loop.
Range range(const Amount& count);
Range range(const Amount& first, const Amount& limit, const Amount& step = 1);

void when(const Amount& condition, const Body& then, const Body& otherwise = {});

/// Takes the mutexes of the tiles that the body touches, and gives them back afterwards.
void vector_function(const Body& body, Here here = {});

/// Unrolls in AABB order: each instruction of every copy before the next of any. The copies must be
/// independent of each other. They share the registers of their constants.
void interleave(int64_t copies, const std::function<void(int64_t copy)>& body, Here here = {});

void sync_src(Pipe set_pipe, Pipe wait_pipe, const Amount& event_id);
void sync_dst(Pipe set_pipe, Pipe wait_pipe, const Amount& event_id);
void mutex_lock(Pipe pipe, const Amount& mutex_id);
void mutex_unlock(Pipe pipe, const Amount& mutex_id);
/// Holds the mutex of `tile`, if it has one, over the whole body, so that several copies can be under way.
void holding(Pipe pipe, const Ptr& tile, const Body& body, Here here = {});
void bar(Pipe pipe, Here here = {});
void bar_all(Here here = {});
/// Across all blocks.
void sync_all(Here here = {});

}  // namespace aivsim::pl
