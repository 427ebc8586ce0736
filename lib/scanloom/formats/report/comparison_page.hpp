#pragma once

// The parts of the comparison report that are the same in every report.

#include <string_view>

namespace scanloom {

std::string_view comparison_page_style();
std::string_view comparison_page_controls();
std::string_view comparison_page_footer();
/// Defines `readPng(dataUrl)`, which the page's script uses.
std::string_view comparison_page_png_script();
std::string_view comparison_page_script();

}  // namespace scanloom
