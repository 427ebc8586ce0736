#pragma once

// Compares pictures as `scanloom diff` does, for any test framework or none.

#include <string>
#include <vector>

#include "scanloom/model/image.hpp"

namespace scanloom {

/// The options of `diff`, by the same names. Exact by default.
struct CompareRules {
  /// The difference that any channel may have, in 8-bit levels.
  int tolerance = 0;
  /// How many pixels may differ by more than that.
  int max_pixels = 0;
  /// Two indexed pictures may have different indices.
  bool colors_only = false;
  std::vector<Rect> ignored = {};
};

struct CompareResult {
  /// Whether the pictures pass under the rules.
  bool same = false;
  /// Those that differ, the box around them, and the first of them by rows.
  int64_t pixels = 0;
  Rect box = {};
  Point first = {};
  /// What `diff` says, such as "changed: 1 pixel differs at (3,5), by up to 1 level".
  std::string message = {};

  explicit operator bool() const { return same; }
};

/// The pictures may be of any kind, depth and size. One that is empty, or has an index past its palette, is a
/// scanloom::Error.
CompareResult compare_images(const Image& expected, const Image& actual, const CompareRules& rules = {});
/// The picture of `diff -o`: `actual` in faint greys, with the changed pixels in colour.
Image difference_image(const Image& expected, const Image& actual, const CompareRules& rules = {});

struct GoldenSettings {
  /// Accept `actual` as the golden where it would fail.
  bool update = false;
  /// Where a failure leaves its pictures. Empty for nowhere.
  std::string failures = "golden-failures";

  /// `update` is set by SCANLOOM_UPDATE=1, and `failures` by SCANLOOM_FAILURES.
  static GoldenSettings from_environment();
};

/// Compares `actual` with the image file `path`. A golden that is absent fails; one that cannot be read is a
/// scanloom::Error, unless it is being updated. A failure leaves NAME.actual.png and NAME.diff.png under
/// `settings.failures`, and its message names them. A pass removes them.
CompareResult check_golden(const Image& actual, const std::string& path, const CompareRules& rules = {},
                           const GoldenSettings& settings = GoldenSettings::from_environment());

}  // namespace scanloom
