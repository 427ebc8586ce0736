#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scanloom/commands/diff/compare_pair.hpp"

namespace scanloom {

/// What `diff` or `check` has to compare, and what it adds to the results.
struct ComparisonRun {
  std::vector<ComparePair> pairs = {};
  /// Holds the goldens, unless it is empty. A file that a link leads out of it is compared, but is never
  /// obsolete and never replaced.
  std::string folder = {};
  CompareActions actions = {};
  /// As in Review, without `--update`.
  std::string command = {};

  std::vector<std::string> notes = {};
  /// Errors of the build, which has told of them already. With any, no golden is touched.
  std::vector<Comparison> faults = {};
  /// Its failed verifications, for the reports alone.
  std::vector<Comparison> other_failures = {};

  /// More work for a pair's own item, once it is judged.
  std::function<void(Context&, const ComparePair&, const Comparison&)> after_pair = {};
  /// Completes the pairs' results, once it is known which are accepted. It returns the shared palette that
  /// the renumbered ones are on, if it knows that.
  std::function<std::string(Context&, std::span<Comparison>)> after_all = {};
};

/// Compares each pair that `--only` chooses as an item of its own, then gives the results as text, as JSON
/// and as the actions ask. Any verdict but `same` is a failed verification, unless it is accepted.
Plan plan_comparisons(Files& files, ComparisonRun given);

}  // namespace scanloom
