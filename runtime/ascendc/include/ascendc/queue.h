// TQueBind, TQue and TBuf: the buffers that a TPipe lays out, and the orderings that passing them on makes.
#pragma once

#include <concepts>

#include "ascendc/sync.h"

namespace AscendC {

enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};  // NOLINT(modernize-avoid-c-arrays): as kernels initialise it
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

}  // namespace AscendC

namespace aivsim::ascendc {

/// What a TBufHandle points to.
struct Buffer {
  uint32_t address = 0;
  uint32_t bytes = 0;
  AscendC::TTagType tag = -1;
  uint8_t id = 0;
  AscendC::TBufState state = AscendC::TBufState::FREE;
};

/// Each buffer of a queue has an id. A pipe that takes it over waits for what the others did before they
/// handed it over.
void hand_over(uint8_t id, pipe_t pipe);
void take_over(uint8_t id, pipe_t pipe);

/// All of a queue that does not depend on its type.
class Queue {
 public:
  /// No deeper queue could be filled, as each buffer needs an id.
  static constexpr int32_t kMaxDepth = 32;

  void attach(Buffer* buffers, uint8_t count);

  Buffer& allocate(pipe_t producer);
  void push(AscendC::TBufHandle handle, pipe_t producer, int32_t depth);
  Buffer& pop(pipe_t consumer);
  /// For a queue of depth 0, whose buffers may leave in any order.
  void take(AscendC::TBufHandle handle, pipe_t consumer);
  void free(AscendC::TBufHandle handle, pipe_t consumer);

  Buffer& own(AscendC::TBufHandle handle, const char* call) const;
  int32_t length() const { return length_; }
  bool has_free_buffer() const;

 private:
  Buffer* buffers_ = nullptr;
  std::array<uint8_t, kMaxDepth> order_{};  ///< A ring of the queued buffers' numbers.
  uint8_t front_ = 0;
  uint8_t count_ = 0;
  uint8_t cursor_ = 0;
  uint8_t length_ = 0;
};

template <class T>
AscendC::LocalTensor<T> tensor_on(Buffer& buffer, AscendC::TPosition position) {
  AscendC::LocalTensor<T> tensor;
  tensor.SetAddr({buffer.bytes, buffer.address, reinterpret_cast<AscendC::TBufHandle>(&buffer),
                  static_cast<uint8_t>(position), buffer.address + buffer.bytes});
  return tensor;
}

/// The pipe at one end of a step that EnQue or DeQue names.
constexpr pipe_t pipe_at(AscendC::TPosition end, AscendC::TPosition other_end) {
  using P = AscendC::TPosition;
  if (end == P::GM) return other_end == P::VECIN ? PIPE_MTE2 : PIPE_MTE3;
  if (end == P::VECCALC || other_end == P::GM) return PIPE_V;
  return end == P::VECIN ? PIPE_MTE2 : PIPE_MTE3;
}

constexpr bool has_one_consumer(std::integral auto /*mask*/) { return true; }
constexpr bool has_one_consumer(const AscendC::TQueConfig* config) { return config->consumerSize <= 1; }

[[noreturn]] void refuse_view(const Buffer* buffer, uint64_t offset, uint64_t bytes);

class Arena;

}  // namespace aivsim::ascendc

namespace AscendC {

template <TPosition From, TPosition To, int32_t Depth, auto Config = 0>
class TQueBind {
  static_assert(From != TPosition::GM || To != TPosition::GM, "a queue's buffers must be in UB");
  static_assert(aivsim::ascendc::has_one_consumer(Config),
                "TQueConfig::consumerSize above 1 is not supported");

  // Between two places in UB, a queue joins a copy in to a copy out.
  static constexpr pipe_t kProducer = To == TPosition::GM ? PIPE_V : PIPE_MTE2;
  static constexpr pipe_t kConsumer = From == TPosition::GM ? PIPE_V : PIPE_MTE3;
  static constexpr TPosition kPosition = To == TPosition::GM ? From : To;

 public:
  template <class T>
  LocalTensor<T> AllocTensor() {
    static_assert(Depth != 0, "a queue of depth 0 has only AllocTensor(tensor)");
    return aivsim::ascendc::tensor_on<T>(queue_.allocate(kProducer), kPosition);
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor) {
    static_assert(Depth == 0, "AllocTensor(tensor) is for a queue of depth 0");
    tensor = aivsim::ascendc::tensor_on<T>(queue_.allocate(kProducer), kPosition);
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    queue_.push(tensor.GetBufferHandle(), kProducer, Depth);
    return true;
  }
  template <TPosition StepFrom, TPosition StepTo, class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    queue_.push(tensor.GetBufferHandle(), aivsim::ascendc::pipe_at(StepFrom, StepTo), Depth);
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue() {
    static_assert(Depth != 0, "a queue of depth 0 has only DeQue(tensor)");
    return aivsim::ascendc::tensor_on<T>(queue_.pop(kConsumer), kPosition);
  }
  template <TPosition StepFrom, TPosition StepTo, class T>
  LocalTensor<T> DeQue() {
    static_assert(Depth != 0, "a queue of depth 0 has only DeQue(tensor)");
    return aivsim::ascendc::tensor_on<T>(queue_.pop(aivsim::ascendc::pipe_at(StepTo, StepFrom)), kPosition);
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor) {
    static_assert(Depth == 0, "DeQue(tensor) is for a queue of depth 0");
    queue_.take(tensor.GetBufferHandle(), kConsumer);
  }

  template <class T>
  void FreeTensor(LocalTensor<T>& tensor) {
    queue_.free(tensor.GetBufferHandle(), kConsumer);
  }
  template <class..., class T>
  void FreeTensor(const LocalTensor<T>& tensor) {
    queue_.free(tensor.GetBufferHandle(), kConsumer);
  }
  /// On this chip a queue holds no flags, so there is none to free.
  void FreeAllEvent() {}

  void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t /*bytes*/) {
    queue_.attach(reinterpret_cast<aivsim::ascendc::Buffer*>(first), count);
  }
  template <class Pool>
  void InitBufHandle(Pool* pool, uint32_t index, TBufHandle first, uint32_t address, uint32_t bytes) {
    Pool::PoolState::place(pool->tBufPoolImpl, first, index, address, bytes, true);
  }

  bool VacantInQue() const { return queue_.length() < Depth; }
  bool HasTensorInQue() const { return queue_.length() > 0; }
  int32_t GetTensorCountInQue() const { return queue_.length(); }
  bool HasIdleBuffer() const { return queue_.has_free_buffer(); }
  template <class T>
  TBufState GetState(const LocalTensor<T>& tensor) const {
    TBufHandle handle = tensor.GetBufferHandle();
    return handle == nullptr ? TBufState::FREE : queue_.own(handle, "GetState").state;
  }

 private:
  friend class aivsim::ascendc::Arena;

  aivsim::ascendc::Queue queue_;
};

template <TPosition Position, int32_t Depth, auto Config = 0>
class TQue : public TQueBind<Position == TPosition::VECIN ? TPosition::GM : Position,
                             Position == TPosition::VECOUT ? TPosition::GM : Position, Depth, Config> {};

/// One buffer, with no orderings.
template <TPosition Position = TPosition::LCM>
class TBuf {
  static_assert(Position != TPosition::GM, "a TBuf must be in UB");

 public:
  template <class T>
  LocalTensor<T> Get() const {
    if (buffer_ == nullptr) aivsim::ascendc::refuse_view(buffer_, 0, 0);
    return aivsim::ascendc::tensor_on<T>(*buffer_, Position);
  }
  template <class T>
  LocalTensor<T> Get(uint32_t size) const {
    return GetWithOffset<T>(size, 0);
  }
  /// `size` counts elements and `offset` bytes.
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t offset) const {
    LocalTensor<T> tensor = Get<T>();
    const auto bytes = aivsim::ascendc::bytes_in<PrimT<T>>(uint64_t{size});
    if (offset + bytes > buffer_->bytes) aivsim::ascendc::refuse_view(buffer_, offset, bytes);
    tensor.address_.bufferAddr += offset;
    tensor.SetSize(size);
    return tensor;
  }

  void InitStartBufHandle(TBufHandle first, uint8_t /*count*/, uint32_t /*bytes*/) {
    buffer_ = reinterpret_cast<aivsim::ascendc::Buffer*>(first);
  }
  template <class Pool>
  void InitBufHandle(Pool* pool, uint32_t index, TBufHandle first, uint32_t address, uint32_t bytes) {
    Pool::PoolState::place(pool->tBufPoolImpl, first, index, address, bytes, false);
  }

  // So that a template can take a TBuf in place of a queue.
  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <class T>
  void FreeTensor(LocalTensor<T>& /*tensor*/) {}
  template <class..., class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

 private:
  friend class aivsim::ascendc::Arena;

  aivsim::ascendc::Buffer* buffer_ = nullptr;
};

}  // namespace AscendC
