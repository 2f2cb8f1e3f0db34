// Reads the operations of one function.
#pragma once

#include <unordered_map>

#include "isa/text/locations.h"
#include "isa/text/statement.h"

namespace aivsim {

/// Of regions, and of modules. Deeper text is refused, so that recursion cannot exhaust the stack.
inline constexpr size_t kMaxNesting = 200;

class BodyReader {
 public:
  struct Parameter {
    Token name;
    Type type;
  };

  BodyReader(Tokens& tokens, Locations& locations, Function& function)
      : tokens_(tokens), locations_(locations), function_(function) {}

  /// `(%a: type, ...)`. The names may be left out, as in a declaration.
  std::vector<Parameter> read_parameters();
  /// `{ ... }`, whose arguments are `parameters` or those of its label. An `isolated` region sees nothing
  /// from outside.
  Region read_region(std::vector<Parameter> parameters = {}, bool isolated = false);

 private:
  struct ResultName {
    Token name;
    size_t count = 1;
  };
  struct Definition {
    ValueId first = 0;
    size_t count = 1;
  };

  void define(const Token& name, Definition definition);
  ValueId read_value();
  std::vector<ValueId> read_values();
  std::vector<ValueId> read_parenthesized_values();
  std::vector<Parameter> read_bindings(Operation& op);
  void require_listed(const Operation& op, std::vector<Type> actual, const std::vector<Type>& listed) const;

  void read_operation(Region& region);
  std::vector<ResultName> read_result_names();
  // These fill in `op` and return the types of its results.
  std::vector<Type> read_generic(std::string_view name, Operation& op, Region& region);
  std::vector<Type> read_instruction(std::string_view name, Operation& op, Region& region);
  std::vector<Type> read_structure(Operation& op);
  std::vector<Type> read_constant(Operation& op);
  std::vector<Type> read_for(Operation& op);

  void read_print(Operation& op);
  void read_trailing_dictionary(Operation& op);
  bool continues_statement(const OpInfo& info, bool expects_item) const;
  void read_item(Statement& statement, const Operation& op, Region& region);
  Attributes read_optional_dictionary();

  Tokens& tokens_;
  Locations& locations_;
  Function& function_;
  std::unordered_map<std::string_view, Definition> visible_;
  std::vector<std::string_view> defined_;
  size_t depth_ = 0;
  bool marked_vector_loop_ = false;
};

}  // namespace aivsim
