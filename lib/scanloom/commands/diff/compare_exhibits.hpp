#pragma once

#include "scanloom/commands/diff/compare_pair.hpp"
#include "scanloom/formats/report/comparison_html.hpp"

namespace scanloom {

/// The report's pictures for each result. They share a budget of pixels, so that the report opens however
/// many fail: a picture over its share is cut down to the part around its changes.
std::vector<Exhibit> make_exhibits(Context& context, const std::vector<ComparePair>& pairs,
                                   const std::vector<Comparison>& results);

}  // namespace scanloom
