// One call of any operator on host data, made through the same C functions that a host program calls.
#pragma once

#include "kernels/aclnn/entry.h"
#include "kernels/host/host_tensor.h"

namespace aivsim {

/// Nothing stands for a null pointer.
using HostArg = std::variant<std::monostate, HostTensor, std::vector<HostTensor>, Number, std::vector<Number>,
                             std::string>;

/// The synchronising call failed.
class CallFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Call {
 public:
  /// Attributes start at the operator's defaults.
  explicit Call(const Entry& entry);

  const Entry& entry() const { return entry_; }
  /// Throws InputError if there is no such parameter.
  HostArg& operator[](std::string_view parameter);
  /// Sets anything but a tensor from text: `2`, `0.5`, `f16:0.5`, `true`, `1,2`, `bf16` or `null`.
  /// Throws InputError.
  void set_from_text(std::string_view parameter, std::string_view text);

  /// What the outputs must be. Throws Refusal.
  std::vector<Result> results() const;
  /// Gives each output that has no value a tensor that `make` makes for it; by default, one of zeros.
  void add_outputs(const std::function<HostTensor(const Result&, size_t index)>& make = {});
  /// One for each result; null for an optional one that was left out.
  std::vector<HostTensor*> outputs();

  /// Runs the reference, so call it before run() overwrites anything.
  std::vector<Expected> expected() const;
  /// Throws Refusal if either phase does, and CallFault if a kernel faults. `programs` gets the kernels.
  void run(std::vector<Program>* programs = nullptr);
  /// The first way in which the outputs differ from the reference; empty if they do not.
  std::string mismatch(const std::vector<Expected>& expected);

  /// In the order of the prototype.
  std::vector<HostArg> values;

 private:
  Args args(bool with_contents) const;

  const Entry& entry_;
};

}  // namespace aivsim
