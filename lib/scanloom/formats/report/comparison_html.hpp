#pragma once

// The comparison report: one HTML file with its pictures, style and script inside. It reads as a plain page
// without the script, which adds zoom, swipe, blink, filters and the pixel under the pointer.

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

struct ReportFrame {
  int number = 0;
  /// The part of the frame that the pictures show.
  Rect window = {};
  ReportPicture before = {};
  ReportPicture after = {};
  ReportPicture difference = {};
};

/// The pictures of one result.
struct ReportImages {
  std::vector<ReportFrame> frames = {};
  bool animated = false;
  int frames_left_out = 0;
  /// Why there are no frames.
  std::string problem = {};
};

/// Failures come first. `pictured` has an entry for each result.
void write_comparison_html(const std::vector<Comparison>& results, const std::vector<ReportImages>& pictured,
                           bool updated, const ByteSink& out);

}  // namespace scanloom
