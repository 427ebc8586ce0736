#include "scanloom/commands/diff/report_images.hpp"

#include <algorithm>
#include <set>

#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/compare/difference_picture.hpp"
#include "scanloom/ops/compare/regions.hpp"

namespace scanloom {
namespace {

constexpr int64_t report_pixel_budget = int64_t{1} << 27;
constexpr int64_t least_result_pixels = 64 * 64;
constexpr int64_t most_result_pixels = 4096 * 4096;
/// Further frames are left out rather than cut smaller than this.
constexpr int64_t least_frame_pixels = 512 * 512;
constexpr size_t most_report_frames = 64;
constexpr size_t most_report_regions = 100;
/// No pane is narrower, so a picture of this size is never reduced.
constexpr int coarse_marks_side = 192;

Size size_of_frame(const ComparedFile& file, int frame) {
  return file.rows(frame).layout().size;
}

/// The part of a frame inside each window, read without holding the rest. It is empty when there is none.
std::vector<Image> read_windows(RowSource& rows, const std::vector<Rect>& windows, Workers& workers) {
  std::vector<Image> parts;
  int bottom = 0;
  for (const Rect window : windows) {
    const Rect area = intersect(window, Rect::of(rows.layout().size));
    parts.push_back(area.empty() ? Image() : Image(rows.layout().resized(area.size())));
    bottom = std::max(bottom, area.bottom());
  }
  workers.for_each(band_count({1, bottom}), [&](size_t index) {
    const int band = static_cast<int>(index);
    const Image read = rows.read_band(band);
    for (size_t n = 0; n < parts.size(); ++n)
      paste(read, parts[n], Point{0, band * band_rows} - windows[n].corner());
  });
  return parts;
}

ReportPicture report_picture(const Image& image, Size whole, Workers& workers) {
  return {image.width() == 0 ? Bytes{} : encode_png(image, Compression::fast, workers), image.size(), whole};
}

/// The changed pixels of a window's difference picture that none of the `earlier` windows holds.
int64_t newly_shown_pixels(const Image& difference, Rect window, std::span<const Rect> earlier) {
  int64_t count = 0;
  for (int y = 0; y < difference.height(); ++y) {
    const ByteView row = difference.row(y);
    for (int x = 0; x < difference.width(); ++x) {
      const auto holds_it = [&](Rect other) { return other.contains(window.corner() + Point{x, y}); };
      count += is_marked(row[x]) && std::ranges::none_of(earlier, holds_it) ? 1 : 0;
    }
  }
  return count;
}

void add_report_regions(const std::vector<ChangeRegion>& regions, ReportFrame& shown) {
  shown.region_count = std::ssize(regions);
  for (size_t n = 0; n < regions.size(); ++n) {
    const ChangeRegion& region = regions[n];
    shown.pixels += region.pixels;
    auto part = std::ranges::find_if(
        shown.parts, [&](const ReportPart& each) { return each.window.contains(region.box); });
    if (part == shown.parts.end()) {
      if (shown.region_left_out.empty()) shown.region_left_out = region.box;
      part = std::ranges::find_if(shown.parts,
                                  [&](const ReportPart& each) { return each.window.contains(region.focus); });
    }
    if (part != shown.parts.end() && n < most_report_regions)
      part->regions.push_back({region.box, region.pixels, region.focus});
  }
}

/// Each frame of a file can be read once, so `surveyed` and `files` are the same pair opened twice.
ReportFrame report_frame(const OpenPair& surveyed, const OpenPair& files, int frame,
                         const std::optional<PixelRules>& rules, int64_t budget, Workers& workers) {
  const Size size_before = size_of_frame(files.expected, frame);
  const Size size_after = size_of_frame(files.actual, frame);
  const Size whole = covering_size(size_before, size_after);
  std::vector<ChangeRegion> regions;
  if (rules)
    regions =
        find_change_regions(surveyed.expected.rows(frame), surveyed.actual.rows(frame), *rules, workers);
  const std::vector<Rect> windows = windows_on_regions(whole, regions, budget);
  const std::vector<Image> before = read_windows(files.expected.rows(frame), windows, workers);
  const std::vector<Image> after = read_windows(files.actual.rows(frame), windows, workers);

  ReportFrame shown{frame};
  int64_t pixels_shown = 0;
  for (size_t n = 0; n < windows.size(); ++n) {
    ReportPart& part =
        shown.parts.emplace_back(ReportPart{windows[n], report_picture(before[n], size_before, workers),
                                            report_picture(after[n], size_after, workers)});
    if (!rules || before[n].width() + after[n].width() == 0) continue;
    const Image difference = difference_picture(before[n], after[n], rules->seen_from(windows[n].corner()));
    part.difference = report_picture(difference, whole, workers);
    pixels_shown += newly_shown_pixels(difference, windows[n], std::span(windows).first(n));
    if (const int step = (std::max(difference.width(), difference.height()) - 1) / coarse_marks_side + 1;
        step > 1) {
      part.coarse_marks = report_picture(coarse_marks(difference, step), whole, workers);
      part.coarse_marks.size = {part.coarse_marks.size.w * step, part.coarse_marks.size.h * step};
    }
  }
  add_report_regions(regions, shown);
  shown.pixels_left_out = shown.pixels - pixels_shown;
  return shown;
}

std::vector<ReportRetiming> retimed_frames(const OpenPair& files) {
  std::vector<ReportRetiming> retimed;
  const auto shared = static_cast<int>(std::min(files.expected.frames.size(), files.actual.frames.size()));
  for (int frame = 0; frame < shared && shared > 1; ++frame) {
    const ReportRetiming change{frame, files.expected.frames[frame].duration,
                                files.actual.frames[frame].duration};
    if (change.before != change.after) retimed.push_back(change);
  }
  return retimed;
}

ReportImages images_of_result(Loader& loader, const ComparePair& pair, const Comparison& result,
                              int64_t budget) {
  const OpenPair files = open_for_display(loader, pair);
  const bool changed = result.verdict == Verdict::changed;
  const OpenPair surveyed = changed ? open_for_display(loader, pair) : OpenPair{};
  const auto count = static_cast<int>(std::max(files.expected.frames.size(), files.actual.frames.size()));
  ReportImages images{.animated = count > 1, .retimed = retimed_frames(files)};

  // Frames with changed pixels have the first call on the budget.
  std::vector<int> frames = result.frames;
  for (const ReportRetiming& change : images.retimed) {
    if (!std::ranges::binary_search(result.frames, change.frame)) frames.push_back(change.frame);
  }
  for (int frame = 0, all = frames.empty() ? count : 0; frame < all; ++frame) frames.push_back(frame);
  const Size size =
      covering_size(size_of_frame(files.expected, frames[0]), size_of_frame(files.actual, frames[0]));
  const size_t affordable = std::max<int64_t>(budget / std::min(size.area(), least_frame_pixels), 1);
  const size_t shown = std::min({frames.size(), affordable, most_report_frames});
  images.frames_left_out = static_cast<int>(frames.size() - shown);
  frames.resize(shown);
  std::ranges::sort(frames);
  const std::optional<PixelRules> rules = changed ? std::optional(display_rules(pair)) : std::nullopt;
  for (const int frame : frames)
    images.frames.push_back(
        report_frame(surveyed, files, frame, rules, budget / static_cast<int64_t>(shown), loader.workers));
  return images;
}

}  // namespace

std::vector<ReportImages> make_report_images(Context& context, const std::vector<ComparePair>& pairs,
                                             std::span<const Comparison> results) {
  std::vector<size_t> wanted;
  for (size_t index = 0; index < pairs.size(); ++index) {
    if (results[index].differs() && pairs[index].content != Content::data) wanted.push_back(index);
  }
  const int64_t budget = std::clamp(report_pixel_budget / std::max<int64_t>(std::ssize(wanted), 1),
                                    least_result_pixels, most_result_pixels);
  std::vector<ReportImages> pictured(results.size());
  context.workers.for_each(wanted.size(), [&](size_t position) {
    const size_t index = wanted[position];
    Diagnostics warned_already;
    Loader loader(context.files, warned_already, context.workers);
    try {
      pictured[index] = images_of_result(loader, pairs[index], results[index], budget);
    } catch (const Error& error) {
      // A golden that is obsolete or being replaced may be damaged, which changes no verdict.
      pictured[index].problem = error.what();
    }
  });
  return pictured;
}

}  // namespace scanloom
