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
  explicit Kernel(std::string name, int64_t ub_bytes = kUsableUbBytes, SourceLoc here = Here());
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  // Each adds the next parameter.
  Ptr pointer(std::string name, DType element, SourceLoc here = Here());
  Scalar scalar(std::string name, DType type, SourceLoc here = Here());
  Scalar index(std::string name, SourceLoc here = Here());

  Program finish(SourceLoc here = Here());

 private:
  Recorder& recorder(const SourceLoc& here);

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

  SourceLoc here_;
  std::vector<ValueId> bounds_;
  ValueId counter_ = 0;
};

/// Only the first form can be a hardware loop.
Range range(const Amount& count);
Range range(const Amount& first, const Amount& limit, const Amount& step = 1);

void when(const Amount& condition, const Body& then, const Body& otherwise = {});

/// Takes the mutexes of the tiles that the body touches, and gives them back afterwards.
void vector_function(const Body& body, SourceLoc here = Here());

/// Unrolls in AABB order: each instruction of every copy before the next of any. The copies must be
/// independent of each other. They share the registers of their constants.
void interleave(int64_t copies, const std::function<void(int64_t copy)>& body, SourceLoc here = Here());

void sync_src(Pipe set_pipe, Pipe wait_pipe, const Amount& event_id);
void sync_dst(Pipe set_pipe, Pipe wait_pipe, const Amount& event_id);
void mutex_lock(Pipe pipe, const Amount& mutex_id);
void mutex_unlock(Pipe pipe, const Amount& mutex_id);
/// Holds the mutex of `tile`, if it has one, over the whole body, so that several copies can be under way.
void holding(Pipe pipe, const Ptr& tile, const Body& body, SourceLoc here = Here());
void bar(Pipe pipe, SourceLoc here = Here());
void bar_all(SourceLoc here = Here());
/// Across all blocks.
void sync_all(SourceLoc here = Here());

}  // namespace aivsim::pl
