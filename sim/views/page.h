// The files of page/ as one document, which the build embeds.
#pragma once

#include <string_view>

namespace aivsim::views {

/// The report's data, as JSON, goes between the two.
std::string_view page_before_data();
std::string_view page_after_data();

}  // namespace aivsim::views
