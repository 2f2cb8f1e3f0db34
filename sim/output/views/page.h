// An HTML page with its style sheet and scripts, as aivsim_embed_page() builds it into a program.
#pragma once

#include <string_view>

namespace aivsim::views {

/// Its data, as JSON, goes between the two.
struct Page {
  std::string_view before_data;
  std::string_view after_data;
};

extern const Page kReportPage;

}  // namespace aivsim::views
