// TPipe and TBufPool, which divide UB and the buffer ids among queues, and hand out event ids.
#pragma once

#include "ascendc/queue.h"

namespace aivsim::ascendc {

/// A stretch of UB that is handed out from its start. TPipe has all of UB, and a TBufPool a part.
class Arena {
 public:
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  template <class Que>
  bool InitBuffer(Que& queue, uint8_t count, uint32_t bytes) {
    queue_of(queue).attach(add_queue_buffers(count, bytes), count);
    return true;
  }
  /// Each buffer's place is a Std::tuple of its address and its bytes.
  template <class Que, class Address, class Bytes, class... Places>
  bool InitBuffer(Que& queue, const std::tuple<Address, Bytes>& first_place, const Places&... places) {
    constexpr uint8_t kCount = 1 + sizeof...(places);
    Buffer* const first = add_queue_buffers(kCount, 0);
    Buffer* buffer = first;
    place(*buffer, std::get<0>(first_place), std::get<1>(first_place));
    (place(*++buffer, std::get<0>(places), std::get<1>(places)), ...);
    queue_of(queue).attach(first, kCount);
    return true;
  }
  template <AscendC::TPosition Position>
  bool InitBuffer(AscendC::TBuf<Position>& buffer, uint32_t bytes) {
    require_vector_memory(Position);
    buffer.buffer_ = add_buffers(1, bytes);
    return true;
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes) {
    add_pool(arena_of(pool), bytes);
    return true;
  }
  /// `pool` gets the same bytes as `shared`.
  template <class Pool, class Shared>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared) {
    share_pool(arena_of(pool), bytes, arena_of(shared));
    return true;
  }

 protected:
  friend class PoolState;

  Arena(Buffer* buffers, uint32_t capacity, bool is_pipe)
      : buffers_(buffers), capacity_(capacity), is_pipe_(is_pipe) {}
  ~Arena() = default;

  void rewind();
  uint32_t next_address() const { return next_; }

 private:
  template <AscendC::TPosition From, AscendC::TPosition To, int32_t Depth, auto Config>
  static Queue& queue_of(AscendC::TQueBind<From, To, Depth, Config>& queue) {
    require_vector_memory(From);
    require_vector_memory(To);
    return queue.queue_;
  }

  template <class Pool>
  static Arena& arena_of(Pool& pool) {
    if constexpr (std::is_base_of_v<Arena, Pool>) {
      return pool;
    } else {
      return pool.tBufPoolImpl;
    }
  }

  void add_pool(Arena& pool, uint32_t bytes);
  static void share_pool(Arena& pool, uint32_t bytes, const Arena& shared);
  uint32_t take_bytes(uint64_t bytes);
  Buffer* add_buffers(uint32_t count, uint64_t bytes);
  Buffer* add_queue_buffers(uint32_t count, uint64_t bytes);
  void give_ids(Buffer* first, uint32_t count);
  void place(Buffer& buffer, uint64_t address, uint64_t bytes) const;
  void assign(uint32_t begin, uint32_t end, uint32_t ids);

  Buffer* buffers_;
  uint32_t capacity_;
  uint32_t used_ = 0;
  bool has_been_reset_ = false;
  uint32_t next_ = 0;
  bool is_pipe_;
  // Only of a pool.
  uint32_t begin_ = 0;
  uint32_t end_ = 0;
  uint32_t ids_ = 0;
  uint32_t free_ids_ = 0;
};

/// What a pool of the user's own can reach.
class PoolState {
 public:
  static uint32_t& next_address(Arena& pool) { return pool.next_; }
  static uint32_t& buffers_used(Arena& pool) { return pool.used_; }
  static AscendC::TBufHandle handle(Arena& pool, uint32_t index);
  static void place(Arena& pool, AscendC::TBufHandle first, uint32_t index, uint32_t address, uint32_t bytes,
                    bool is_queued);
};

template <uint32_t Count>
struct BufferStore {
  std::array<Buffer, Count> records;
};

}  // namespace aivsim::ascendc

namespace AscendC {

template <TPosition Position, uint32_t BufferCount = 4>
class TBufPool : aivsim::ascendc::BufferStore<BufferCount>, public aivsim::ascendc::Arena {
  static_assert(Position != TPosition::GM, "a TBufPool must be in UB");

 public:
  TBufPool() : Arena(this->records.data(), BufferCount, false) {}

  void Reset() {
    pipe_barrier(PIPE_MTE2);
    pipe_barrier(PIPE_MTE3);
    rewind();
  }
};

class TPipe : aivsim::ascendc::BufferStore<64>, public aivsim::ascendc::Arena {
 public:
  TPipe();
  ~TPipe();

  void Init();
  void Reset();
  void Destroy();
  void DestroyWithoutPipeAll();

  /// The lowest id that is not allocated.
  TEventID FetchEventID(HardEvent event) const;
  template <HardEvent Event>
  TEventID FetchEventID() const {
    return FetchEventID(Event);
  }
  template <HardEvent Event>
  TEventID AllocEventID() {
    const TEventID id = FetchEventID(Event);
    events_[static_cast<size_t>(Event)] |= 1U << id;
    return id;
  }
  template <HardEvent Event>
  void ReleaseEventID(TEventID id) {
    release_event(Event, id);
  }

  /// Not of Ascend C: the part of UB that no buffer has.
  TBuffAddr spare_ub() const;

 private:
  void release_event(HardEvent event, TEventID id);

  std::array<uint8_t, static_cast<size_t>(HardEvent::MAX) + 1> events_{};  ///< A bit for each id in use.
  bool destroyed_ = false;
};

}  // namespace AscendC

/// The block's latest TPipe. Without one it faults, since the caller would follow a null pointer.
AscendC::TPipe* GetTPipePtr();

namespace AscendC {

using ::GetTPipePtr;

template <class T, TPosition Position>
bool PopStackBuffer(LocalTensor<T>& tensor) {
  tensor.SetAddr(GetTPipePtr()->spare_ub());
  tensor.address_.logicPos = static_cast<uint8_t>(Position);
  return true;
}

}  // namespace AscendC

/// Makes the class in which it stands a pool, which lays out its buffers with InitStartBufHandle and
/// InitBufHandle.
#define EXTERN_IMPL_BUFPOOL(Name, position, buffers)                                                 \
 public:                                                                                             \
  using PoolState = ::aivsim::ascendc::PoolState;                                                    \
  void Init() {}                                                                                     \
  void Reset() { tBufPoolImpl.Reset(); }                                                             \
  AscendC::TBufHandle GetBufHandle(uint8_t index) { return PoolState::handle(tBufPoolImpl, index); } \
  uint32_t GetCurAddr() { return PoolState::next_address(tBufPoolImpl); }                            \
  void SetCurAddr(uint32_t address) { PoolState::next_address(tBufPoolImpl) = address; }             \
  uint8_t GetCurBufSize() { return static_cast<uint8_t>(PoolState::buffers_used(tBufPoolImpl)); }    \
  void SetCurBufSize(uint8_t count) { PoolState::buffers_used(tBufPoolImpl) = count; }               \
  AscendC::TBufPool<position, buffers> tBufPoolImpl
