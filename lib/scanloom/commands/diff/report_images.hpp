#pragma once

#include <vector>

#include "scanloom/commands/diff/compare_pair.hpp"
#include "scanloom/formats/report/comparison_html.hpp"

namespace scanloom {

/// The report's pictures for each pair's result. They share a budget of pixels, so that the report opens
/// however many fail: a picture over its share is cut down to the parts around its changes.
std::vector<ReportImages> make_report_images(Context& context, const std::vector<ComparePair>& pairs,
                                             std::span<const Comparison> results);

}  // namespace scanloom
