#pragma once

#include <array>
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
  /// What lies under the changed pixels, a line for each cause.
  std::vector<std::string> why = {};
};

std::string_view verdict_name(Verdict verdict);
/// The verdict and the findings on one line.
std::string describe_comparison(const Comparison& comparison);

int64_t count_verdict(const std::vector<Comparison>& comparisons, Verdict verdict);
/// Such as "3 changed, 1 new, 996 same".
std::string summarize_comparisons(const std::vector<Comparison>& comparisons);

}  // namespace scanloom
