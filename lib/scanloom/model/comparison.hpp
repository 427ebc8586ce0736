#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// In the order in which reports list them. `added` is spelled `new`: there is no golden.
enum class Verdict { error, changed, added, missing, same };
constexpr std::array<std::string_view, 5> verdict_names{"error", "changed", "new", "missing", "same"};

/// The outcome for one golden file and its counterpart.
struct Comparison {
  std::string name;
  Verdict verdict = Verdict::same;
  /// Those that differ by more than the tolerance, in all frames, and the box around them.
  int64_t pixels = 0;
  Rect box = {};
  /// The first of them, by frames and then by rows.
  Point first = {};
  /// Of an animation: the frames that have such pixels.
  std::vector<int> frames = {};
  /// What differs, or what went wrong, in phrases such as "the size was 16x16 and is 17x16".
  std::vector<std::string> findings = {};
  /// What is drawn under the changed pixels, a line for each part.
  std::vector<std::string> why = {};
  /// Its colours stayed, or its own sources did, and the palette that it is on was put in another order.
  bool renumbered = false;
  /// Those that have changed since the golden was accepted. Nothing when they are not on record.
  std::optional<std::vector<std::string>> sources = {};
  /// Whether this run has made the golden match.
  bool accepted = false;

  /// Whether there is something for a reviewer to accept or reject.
  [[nodiscard]] bool differs() const { return verdict != Verdict::same && verdict != Verdict::error; }
};

/// All the results of a run, as reports show them.
struct Review {
  std::vector<Comparison> results;
  /// What holds for many results, and is said once.
  std::vector<std::string> notes = {};
  /// Whether accepting was asked for.
  bool updating = false;
  /// The command line that accepts every difference. With `takes_only`, options can be added to choose some.
  std::string command = {};
  bool takes_only = true;
  /// The options of this run that chose its results, each after a space.
  std::string chosen = {};
  /// So nothing can be accepted.
  bool build_failed = false;

  /// The option that chooses one result.
  static std::string only(const Comparison& result);
  [[nodiscard]] std::string command_for(const Comparison& result) const;
};

std::string_view verdict_name(Verdict verdict);
/// The verdict and the findings on one line.
std::string describe_comparison(const Comparison& comparison);

/// Which sources changed, or that none did. Empty when that is not known.
std::string describe_sources(const Comparison& comparison);
/// A failure in full, as a terminal shows it: the verdict and the sources, then indented lines for the
/// findings, what is drawn there and how to accept it.
std::string describe_failure(const Review& review, const Comparison& comparison);

int64_t count_verdict(const std::vector<Comparison>& comparisons, Verdict verdict);
/// Such as "3 changed, 1 new, 996 same".
std::string summarize_comparisons(const std::vector<Comparison>& comparisons);

}  // namespace scanloom
