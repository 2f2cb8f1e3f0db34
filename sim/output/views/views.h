// The files that show where a run's cycles went. docs/views.md describes them.
#pragma once

#include "sim/output/record/outputs.h"

namespace aivsim {

// Each throws InputError if the file cannot be written.
std::unique_ptr<Listener> make_timeline(const std::string& path, const Excerpt& excerpt);
std::unique_ptr<Listener> make_vcd(const std::string& path, const Excerpt& excerpt);
std::unique_ptr<Listener> make_instr_csv(const std::string& path);
std::unique_ptr<Listener> make_html_report(const std::string& path, const Excerpt& excerpt);

std::unique_ptr<Listener> make_ub_table(const Excerpt& excerpt);
/// Its launches must be checked, so that undefined values are known.
std::unique_ptr<Listener> make_ub_dump(const Breakpoint& breakpoint, const std::string& folder);

}  // namespace aivsim
