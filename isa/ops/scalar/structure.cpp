// Operations that shape a program. The reader, verifier and lowering each know them by Structure.
#include "isa/ops/context.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

OpInfo structure(const char* name, Structure kind, std::string_view summary) {
  return {.name = name, .role = Role::kStructure, .summary = summary, .structure = kind};
}

/// Lowering appends the counter of one enclosing loop for each stride.
void loop_offset(Context& x) {
  const size_t loops = x.operand_count() / 2;
  uint64_t offset = 0;
  for (size_t i = 0; i < loops; ++i) offset += x.s(i) * x.s(loops + i);
  x.out_s() = offset;
}

}  // namespace

OpList structure_ops() {
  return {
      structure("arith.constant", Structure::kConstant, "A number; free"),
      structure("scf.for", Structure::kFor, "A counted loop, with iter_args"),
      structure("scf.if", Structure::kIf, "A branch, with results"),
      structure("scf.while", Structure::kWhile, "A loop with a condition"),
      structure("scf.yield", Structure::kYield, "Ends a region"),
      structure("scf.condition", Structure::kCondition, "Ends the first region of scf.while"),
      structure("pto.vecscope", Structure::kVecScope, "A vector function"),
      structure("pto.strict_vecscope", Structure::kVecScope,
                "A vector function that sees only its arguments"),
      structure("pto.section.vector", Structure::kSection, "Code for the vector core"),
      structure("func.call", Structure::kCall, "Inlined"),
      structure("func.return", Structure::kReturn, "Ends a function"),
      {.name = "pto.vag",
       .syntax = "%stride0:I, %stride1:I?, %stride2:I?, %stride3:I? -> R",
       .role = Role::kScalar,
       .summary = "A byte offset: the counters of the enclosing loops, innermost first, times these strides",
       .exec = loop_offset,
       .algebra = Algebra::kLinear,
       .structure = Structure::kLoopOffset},
  };
}

}  // namespace aivsim
