#include "scanloom/commands/diff/compare_exhibits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/compare/difference_picture.hpp"

namespace scanloom {
namespace {

constexpr int64_t report_pixel_budget = int64_t{1} << 27;
constexpr int64_t least_result_pixels = 64 * 64;
constexpr int64_t most_result_pixels = 4096 * 4096;
/// Browsers refuse pictures with much longer sides.
constexpr int most_exhibit_side = 16384;
/// Further frames are left out rather than cut smaller than this.
constexpr int64_t least_frame_pixels = 512 * 512;
constexpr size_t most_exhibit_frames = 64;

bool has_exhibit(const Comparison& result) {
  return result.verdict != Verdict::same && result.verdict != Verdict::error;
}

/// The part of a picture to show: around the changes if they fit, else around the first of them.
Rect exhibit_window(Size picture, const Comparison& result, int64_t budget) {
  const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(budget)));
  const auto w =
      static_cast<int>(std::min<int64_t>({picture.w, most_exhibit_side, std::max(side, budget / picture.h)}));
  const auto h = static_cast<int>(std::min<int64_t>({picture.h, most_exhibit_side, budget / w}));
  const Rect box = result.box;
  const bool box_fits = box.w <= w && box.h <= h;
  const Point corner = box_fits ? Point{box.x - (w - box.w) / 2, box.y - (h - box.h) / 2}
                                : Point{result.first.x - w / 2, result.first.y - h / 8};
  return {std::clamp(corner.x, 0, picture.w - w), std::clamp(corner.y, 0, picture.h - h), w, h};
}

Size size_of_frame(const ComparedFile& file, int frame) {
  return file.rows(frame).layout().size;
}

/// The part of a frame inside `window`, read without holding the rest. It is empty when there is none.
Image read_window(const ComparedFile& file, int frame, Rect window, Workers& workers) {
  const Rect area = intersect(window, Rect::of(size_of_frame(file, frame)));
  if (area.empty()) return {};
  RowSource& rows = file.rows(frame);
  Image part(rows.layout().resized(area.size()));
  workers.for_each(band_count({area.w, area.bottom()}), [&](size_t index) {
    const int band = static_cast<int>(index);
    paste(rows.read_band(band), part, Point{0, band * band_rows} - area.corner());
  });
  return part;
}

ExhibitPicture exhibit_picture(const Image& image, Size whole, Workers& workers) {
  return {image.width() == 0 ? Bytes{} : encode_png(image, Compression::fast, workers), image.size(), whole};
}

ExhibitFrame exhibit_frame(const OpenPair& files, int frame, const ComparePair& pair,
                           const Comparison& result, int64_t budget, Workers& workers) {
  const Size size_before = size_of_frame(files.expected, frame);
  const Size size_after = size_of_frame(files.actual, frame);
  const Size whole = covering_size(size_before, size_after);
  const Rect window = exhibit_window(whole, result, budget);
  const Image before = read_window(files.expected, frame, window, workers);
  const Image after = read_window(files.actual, frame, window, workers);
  ExhibitFrame shown{frame, window, exhibit_picture(before, size_before, workers),
                     exhibit_picture(after, size_after, workers)};
  if (result.verdict == Verdict::changed && before.width() + after.width() > 0) {
    const PixelRules rules = pair.options.rules.seen_from(window.corner());
    shown.difference = exhibit_picture(difference_picture(before, after, rules), whole, workers);
  }
  return shown;
}

Exhibit make_exhibit(const OpenPair& files, const ComparePair& pair, const Comparison& result, int64_t budget,
                     Workers& workers) {
  const size_t count = std::max(files.expected.frames.size(), files.actual.frames.size());
  std::vector<int> frames = result.frames;
  if (frames.empty()) {
    frames.resize(count);
    std::iota(frames.begin(), frames.end(), 0);
  }
  const Size size =
      covering_size(size_of_frame(files.expected, frames[0]), size_of_frame(files.actual, frames[0]));
  const size_t affordable = std::max<int64_t>(budget / std::min(size.area(), least_frame_pixels), 1);
  const size_t shown = std::min({frames.size(), affordable, most_exhibit_frames});

  Exhibit exhibit{.animated = count > 1, .frames_left_out = static_cast<int>(frames.size() - shown)};
  for (const int frame : std::span(frames).first(shown))
    exhibit.frames.push_back(
        exhibit_frame(files, frame, pair, result, budget / static_cast<int64_t>(shown), workers));
  return exhibit;
}

}  // namespace

std::vector<Exhibit> make_exhibits(Context& context, const std::vector<ComparePair>& pairs,
                                   const std::vector<Comparison>& results) {
  const int64_t count = std::max<int64_t>(std::ranges::count_if(results, has_exhibit), 1);
  const int64_t budget = std::clamp(report_pixel_budget / count, least_result_pixels, most_result_pixels);
  std::vector<Exhibit> exhibits(results.size());
  context.workers.for_each(results.size(), [&](size_t index) {
    if (!has_exhibit(results[index])) return;
    Diagnostics warned_already;
    Loader loader(context.files, warned_already, context.workers);
    try {
      const OpenPair files = open_for_display(loader, pairs[index]);
      exhibits[index] = make_exhibit(files, pairs[index], results[index], budget, context.workers);
    } catch (const Error& error) {
      // A golden that is obsolete or being replaced may be damaged, which changes no verdict.
      exhibits[index].problem = error.what();
    }
  });
  return exhibits;
}

}  // namespace scanloom
