#pragma once

// The comparison report: one HTML file with its pictures, style and script inside. It reads as a plain page
// without the script, which adds zoom, swipe, blink, filters, ticks and the pixel under the pointer.

#include <string>
#include <vector>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/model/comparison.hpp"

namespace scanloom {

struct ReportPicture {
  /// Not interlaced. Empty when there is nothing to show.
  Bytes png = {};
  Size size = {};
  /// Of the picture that it was cut from; 0x0 when there is none.
  Size whole = {};
};

/// Changed pixels that the reviewer can jump to. `focus` is one of them.
struct ReportRegion {
  Rect box;
  int64_t pixels = 0;
  Point focus;
};

/// A frame, or a window on one.
struct ReportPart {
  Rect window = {};
  ReportPicture before = {};
  ReportPicture after = {};
  ReportPicture difference = {};
  /// Laid over the difference when that is reduced.
  ReportPicture coarse_marks = {};
  std::vector<ReportRegion> regions = {};
};

struct ReportFrame {
  int number = 0;
  std::vector<ReportPart> parts = {};
  /// Changed pixels, and those of them that are in no part.
  int64_t pixels = 0;
  int64_t pixels_left_out = 0;
  int64_t region_count = 0;
  /// The largest that no part shows whole, if any.
  Rect region_left_out = {};
};

struct ReportRetiming {
  int frame = 0;
  /// In milliseconds.
  int before = 0;
  int after = 0;
};

/// The pictures of one result.
struct ReportImages {
  std::vector<ReportFrame> frames = {};
  bool animated = false;
  int frames_left_out = 0;
  std::vector<ReportRetiming> retimed = {};
  /// Why there are no frames.
  std::string problem = {};
};

/// Failures come first. `pictured` has an entry for each result.
void write_comparison_html(const Review& review, const std::vector<ReportImages>& pictured,
                           const ByteSink& out);

/// Whether a file is such a page, or the XML of encode_junit, from any release.
bool is_comparison_report(ByteView file);

}  // namespace scanloom
