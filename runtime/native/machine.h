// The first pass: runs a kernel's C++ code block by block, for its values and for a Recording.
#pragma once

#include <functional>

#include "aivsim/native/block.h"
#include "runtime/native/fiber.h"
#include "runtime/native/global_memory.h"
#include "runtime/native/recording.h"
#include "sim/config/config.h"

namespace aivsim::native {

class Machine final : private Environment {
 public:
  Machine(const Config& config, GlobalMemory& memory, Recording& recording, uint64_t budget);

  /// Whatever goes wrong ends that block, and is left in the recording.
  void run(const std::function<void()>& kernel, uint64_t blocks, Site launch);

  /// The one whose kernel is calling, or null.
  static Machine* running();

  // For the kernel. Those that fault do not return.
  void issue(Site site, const char* name, const ArgTag* tags, const ArgWords* words);
  void copy(ArgKind kind, uintptr_t to, uintptr_t from);
  void begin_function(Site site, const char* instance, uintptr_t depth);
  void end_function();
  void set_function_hook(void (*hook)(Site)) { core_->function_hook = hook; }
  bool in_function() const { return function_depth_ != 0; }
  void begin_loop(Site site, bool counted, uint32_t unroll);
  /// `recorded`: of the innermost loop that was begun.
  void begin_trip(Site site, bool recorded);
  void end_loop() { recording_.end_loop(); }
  void warn(Site site, const char* kind, const std::string& message);
  [[noreturn]] void fault(Site site, const char* kind, const std::string& message);

  const Config& config() const { return config_; }
  const Block& block() const { return core_->block; }
  void* block_bytes(const void* key, size_t bytes);
  void* static_ub(Site site, const void* key, size_t bytes, size_t alignment);
  uint64_t dynamic_ub_bytes() const { return core_->static_ub_begin; }

 private:
  struct Core {
    explicit Core(uint64_t ub_bytes) : fiber(ub_bytes), mirror(ub_bytes) {}

    Fiber fiber;
    /// UB as the instructions left it. Where the two differ, the C++ code has stored through a pointer.
    std::vector<uint8_t> mirror;
    Block block;
    ScalarSpecials specials;
    VectorSpecials vector_specials;
    std::map<const void*, std::vector<std::byte>> locals;
    std::map<const void*, uint64_t> static_arrays;
    uint64_t static_ub_begin = 0;
    void (*function_hook)(Site) = nullptr;
  };

  uint8_t* global(const Span& span) override { return memory_.resolve(span); }
  // The second pass gives the instructions' own warnings.
  void warn(const char* /*kind*/, const Inst& /*inst*/, std::string /*message*/) override {}
  void recall(Context& /*x*/) override {}

  static void enter();
  void start(Core& core, uint64_t block);
  /// Whether the block stopped at a barrier across cores.
  bool resume(Core& core);
  /// Runs `step`, and faults if it throws.
  template <class Action>
  void guarded(Site site, const Action& step);
  void spend(Site site);

  Node& node_for(Site site, const char* name, const ArgTag* tags, const ArgWords* words);
  void execute(Node& node, const ArgWords* words);
  uint64_t ub_offset(uintptr_t pointer);
  void follow_spans();
  void note_stores(uint64_t address, size_t bytes);

  const Config& config_;
  GlobalMemory& memory_;
  Recording& recording_;
  const uint64_t budget_;
  uint64_t steps_ = 0;
  const std::function<void()>* kernel_ = nullptr;
  Site launch_;
  Core* core_ = nullptr;
  bool at_barrier_ = false;
  size_t function_depth_ = 0;
  Site function_site_;
  Context x_;
  std::array<uint64_t, kResultSlot + 1> scalars_{};
  uintptr_t ub_base_ = 0;  ///< What the last UB pointer had added to its offset.
  std::vector<Span> spans_;
  std::string problem_;
};

}  // namespace aivsim::native
