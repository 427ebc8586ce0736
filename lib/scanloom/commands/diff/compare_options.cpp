#include "scanloom/commands/diff/compare_options.hpp"

#include <limits>

namespace scanloom {

void CompareOptions::declare(Options& options) {
  options.integer("tolerance", rules.tolerance, 0, 255,
                  "Let each channel differ by this many 8-bit levels (default 0)");
  options.integer("max-pixels", max_pixels, 0, std::numeric_limits<int>::max(),
                  "Pass when no more than this many pixels differ (default 0)");
  options.flag("colors-only", rules.colors_only, "Let indexed pictures differ in their indices");
  options.rect("ignore", rules.ignored, "Leave this region out of the comparison");
}

void CompareActions::declare(Options& options) {
  options.output_path("report", "FILE.html", report, "Write a self-contained report with pictures");
  options.output_path("junit", "FILE.xml", junit, "Write the results as JUnit XML");
  options.flag("update", update, "Accept the differences: replace, add and delete golden files");
}

}  // namespace scanloom
