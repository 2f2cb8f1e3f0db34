#include "isa/builder/checks.h"

#include "isa/builder/control.h"
#include "isa/builder/recorder.h"
#include "isa/builder/scalar.h"
#include "isa/ops/scalar/print.h"

namespace aivsim::pl {

void print(std::string_view format, const Amount& value) {
  Operation op = make_op(kPrintOp, value.here);
  op.operands = {value.as(value.natural_type())};
  op.form.slots = {0};
  set_print_format(op.form, format);
  Recorder::current(value.here).append(std::move(op));
}

void trap_if(const Amount& condition, std::string_view format, const Amount& value) {
  when(condition, [&] {
    print(format, value);
    trap(condition.here);
  });
}

}  // namespace aivsim::pl
