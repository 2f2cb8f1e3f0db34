// The arguments of one call of an operator, by name or by position.
#pragma once

#include <variant>

#include "runtime/acl/values.h"

namespace aivsim {

/// A tensor's elements on the host, in row-major order, for references.
struct Array {
  DType type = DType::kF32;
  Dims shape;
  std::vector<long double> values;
};

/// Nothing stands for a null pointer. Flags, axes and aclDataType values are Numbers.
using Arg = std::variant<std::monostate, View, Number, std::vector<View>, std::vector<Number>, std::string>;

struct NamedArg {
  std::string name;
  Arg value;
  /// Of a tensor or a list, when a reference is to run.
  std::vector<Array> contents{};

  /// A tensor as a list of one; empty for anything else.
  std::vector<View> views() const;
};

class Args {
 public:
  struct Key {
    Key(const char* text) : name(text) {}
    Key(const std::string& text) : name(text) {}
    Key(int index) : position(static_cast<size_t>(index)) {}
    Key(size_t index) : position(index) {}

    std::string_view name;
    size_t position = 0;
  };

  const NamedArg& operator[](const Key& key) const;
  /// False for a null pointer.
  bool has(const Key& key) const { return (*this)[key].value.index() != 0; }

  // Each throws Refusal for a null pointer.
  const View& tensor(const Key& key) const { return get<View>(key); }
  const std::vector<View>& tensors(const Key& key) const { return get<std::vector<View>>(key); }
  const Number& number(const Key& key) const { return get<Number>(key); }
  const std::vector<Number>& numbers(const Key& key) const { return get<std::vector<Number>>(key); }
  const std::string& text(const Key& key) const { return get<std::string>(key); }
  int64_t integer(const Key& key) const { return static_cast<int64_t>(number(key).value); }
  bool flag(const Key& key) const { return number(key).value != 0; }
  Dims integers(const Key& key) const;
  DType dtype(const Key& key) const { return dtype_of_acl(integer(key), (*this)[key].name); }
  const Array& array(const Key& key) const { return (*this)[key].contents.at(0); }

  /// In the order of the prototype.
  std::vector<NamedArg> all;

 private:
  template <class T>
  const T& get(const Key& key) const {
    if (!has(key)) throw Refusal(Refusal::kNull, "{} is null", (*this)[key].name);
    return std::get<T>((*this)[key].value);
  }
};

}  // namespace aivsim
