// What an aclOpExecutor stands for: a plan whose kernels are lowered, and whose addresses are still open.
#pragma once

#include "runtime/acl/descriptors.h"
#include "runtime/acl/launches.h"

namespace aivsim::rt {

class OpExecutor final : public Plan {
 public:
  static constexpr Kind kKind = Kind::kExecutor;

  OpExecutor(std::string name, std::shared_ptr<const Settings> settings)
      : name_(std::move(name)), settings_(std::move(settings)) {}

  const Config& config() const override { return settings_->config; }
  const Tuning& tuning() const override { return settings_->options.tuning; }
  View temporary(DType type, const Dims& shape) override;
  void launch(Program program, uint64_t blocks, std::vector<Argument> arguments) override;
  void resize_afterwards(const View& result, const View& count,
                         std::function<Dims(int64_t)> shape_for) override;
  void describe(std::string operands) override { operands_ = std::move(operands); }

  /// Is given the bytes of each argument, as they are when the call is queued.
  using Binder = std::function<Call(State&, const std::vector<Range>&)>;
  /// For a kernel that is not a Program.
  void launch_compiled(std::vector<Argument> arguments, Binder bind);

  uint64_t workspace_bytes() const { return workspace_bytes_; }
  std::vector<Program> programs() const;
  /// Whether any launch takes a view of it.
  bool uses(const Storage& storage) const;
  bool is_empty() const { return steps_.empty(); }

  /// Reads the tensors' addresses as they are now. Throws Refusal for any that cannot be used.
  Call bind(State& state, const void* workspace, uint64_t workspace_size) const;

  bool repeatable = false;

 private:
  struct Operand {
    std::string name;
    std::shared_ptr<Storage> storage;
    Extent extent;
  };
  struct Step {
    Program program;
    std::shared_ptr<const Code> code;
    uint64_t blocks = 1;
    std::vector<Operand> operands{};
    Binder bind{};  ///< In place of the program.
  };
  struct Resize {
    const void* tensor = nullptr;
    Operand count;
    std::function<Dims(int64_t)> shape_for;
  };
  static Operand operand_of(const View& view, std::string name);

  std::string name_;
  std::string operands_;
  std::shared_ptr<const Settings> settings_;
  uint64_t workspace_bytes_ = 0;
  std::vector<Step> steps_;
  std::vector<Resize> resizes_;
};

/// Gives a tensor's descriptor the shape that a kernel has computed, unless it was destroyed meanwhile.
void resize(State& state, const void* descriptor, const Dims& shape);

}  // namespace aivsim::rt
