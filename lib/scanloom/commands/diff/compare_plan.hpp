#pragma once

#include "scanloom/commands/diff/compare_pair.hpp"

namespace scanloom {

/// More work for a pair's own item, once it is judged.
using AfterComparison = std::function<void(Context&, const ComparePair&, const Comparison&)>;

/// Compares each pair as an item of its own, then gives the results as text, as JSON and as `actions` asks.
/// Any verdict but `same` is a failed verification, unless the goldens are updated. An update with no actual
/// image among the pairs is an Error, for the caller to name the folder in.
/// `folder` holds the goldens, unless it is empty. A file that a link leads out of it is compared, but is
/// never obsolete and never replaced.
Plan plan_comparisons(Files& files, std::vector<ComparePair> pairs, const std::string& folder,
                      const CompareActions& actions, AfterComparison after = {});

}  // namespace scanloom
