#include "isa/ops/threads.h"

#include <algorithm>

namespace aivsim {
namespace {

const std::vector<OpInfo>& thread_ops() {
  static const std::vector<OpInfo> all = [] {
    std::vector<OpInfo> rows;
    // By ThreadWork.
    for (const char* name :
         {"integer", "float", "divide", "special", "load", "load_uncached", "store", "atomic", "reduction",
          "exchange", "fence", "barrier", "yield", "begin", "end"}) {
      rows.push_back({.name = std::string("simt.") + name,
                      .role = Role::kThread,
                      .flow = Flow::kBySpans,
                      .pipe = Pipe::kVector,
                      .thread_work = static_cast<ThreadWork>(rows.size())});
    }
    return rows;
  }();
  return all;
}

}  // namespace

const OpInfo& thread_op(ThreadWork work) { return thread_ops()[static_cast<size_t>(work)]; }

const OpInfo* thread_op_named(std::string_view name) {
  const auto found = std::find_if(thread_ops().begin(), thread_ops().end(),
                                  [&](const OpInfo& info) { return info.name == name; });
  return found == thread_ops().end() ? nullptr : &*found;
}

}  // namespace aivsim
