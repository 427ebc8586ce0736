#pragma once

#include <functional>
#include <string>

#include "scanloom/jobs/job.hpp"
#include "scanloom/jobs/options.hpp"
#include "scanloom/load/compared_files.hpp"
#include "scanloom/model/comparison.hpp"
#include "scanloom/ops/compare/compare.hpp"

namespace scanloom {

// What `diff` and `check` have in common on the command line.

/// How strictly two files are compared. Exact by default.
struct CompareOptions {
  PixelRules rules;
  /// How many pixels may differ, in all frames together.
  int max_pixels = 0;

  /// `--tolerance`, `--max-pixels`, `--colors-only` and `--ignore`, which repeats.
  void declare(Options& options);
};

/// What is done with the results.
struct CompareActions {
  /// Paths; empty when not wanted.
  std::string report;
  std::string junit;
  bool update = false;
  /// Globs for the names of the results that are wanted; empty for all.
  std::vector<std::string> only = {};

  /// `--report`, `--junit`, `--update` and `--only`.
  void declare(Options& options);
};

/// Says what lies under the pixels that are set in `changed`, which is the size of that frame of the actual
/// file: a line for each cause. Calls for different pairs may come at once, each with a context of its own.
using ExplainChanges =
    std::function<std::vector<std::string>(Context& context, const Grid<uint8_t>& changed, int frame)>;

/// A golden file and its counterpart, of which at least one exists.
struct ComparePair {
  /// Unique among the pairs; what reports call it.
  std::string name;
  /// Where the golden is, or where `--update` puts it.
  std::string expected;
  bool has_expected = true;
  /// Nothing when the golden is obsolete.
  std::optional<std::string> actual = {};
  CompareOptions options = {};
  ExplainChanges explain = {};
  ImageReadOptions reading = {};
  Content content = Content::pictures;
  /// The palette files of two SPRs, where that is not the one that `reading` finds. Each may be empty.
  std::string expected_palette = {};
  std::string actual_palette = {};
  /// It has no golden, and needs none until one is accepted.
  bool unwatched = false;
  /// It was not asked for, and is here only to be renumbered with its palette.
  bool follows_palette = false;
};

/// A damaged file is an Error that names it.
Comparison compare_pair(Context& context, const ComparePair& pair);

/// Of a golden SPR that is compared by its colours, the file that gives them; else empty.
std::string palette_of_golden_spr(Files& files, const ComparePair& pair);

/// The rules by which a pair's pixels are marked as changed.
PixelRules display_rules(const ComparePair& pair);
/// Opens the files again to look at them. An SPR with no palette takes the other's, or else greys.
OpenPair open_for_display(Loader& loader, const ComparePair& pair);

}  // namespace scanloom
