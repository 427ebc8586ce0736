#include "scanloom/ops/compare/compare.hpp"

#include <algorithm>

#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/compare/channel_distance.hpp"

namespace scanloom {
namespace {

/// Compares two pictures in memory, a row at a time.
class RowComparer {
 public:
  RowComparer(const Image& expected, const Image& actual, const PixelRules& rules)
      : expected_(expected),
        actual_(actual),
        rules_(rules),
        both_indexed_(expected.indexed() && actual.indexed()),
        same_encoding_(expected.layout() == actual.layout().resized(expected.size())) {}

  /// The marks of a row, as far as either picture reaches. Empty when a glance shows that nothing changed.
  std::span<const PixelMark> mark_row(int y) {
    const int expected_width = y < expected_.height() ? expected_.width() : 0;
    const int actual_width = y < actual_.height() ? actual_.width() : 0;
    const int shared = std::min(expected_width, actual_width);
    const int width = std::max(expected_width, actual_width);
    if (width == 0) return {};
    if (shared == width && same_encoding_ && std::ranges::equal(expected_.row(y), actual_.row(y))) return {};

    marks_.assign(width, expected_width > shared ? PixelMark::only_expected : PixelMark::only_actual);
    distances_.resize(shared);
    if (shared > 0) mark_shared_pixels(y);
    for (const Rect region : rules_.ignored) {
      const Rect part = intersect(region, {0, y, width, 1});
      std::fill_n(marks_.begin() + part.x, part.w, PixelMark::same);
    }
    return marks_;
  }

  PixelChanges count_row(int y) {
    const std::span<const PixelMark> marks = mark_row(y);
    const auto changed = [](PixelMark mark) { return mark != PixelMark::same; };
    const int left = static_cast<int>(std::ranges::find_if(marks, changed) - marks.begin());
    if (left == std::ssize(marks)) return {};
    const int right = static_cast<int>(marks.rend() - std::find_if(marks.rbegin(), marks.rend(), changed));

    PixelChanges changes{std::ranges::count_if(marks, changed), {left, y, right - left, 1}, {left, y}};
    uint8_t largest = 0;
    for (size_t x = 0; x < distances_.size(); ++x)
      largest = std::max<uint8_t>(largest, distances_[x] * (marks[x] == PixelMark::color));
    changes.largest = largest;
    if (both_indexed_) count_index_changes(y, changes);
    return changes;
  }

 private:
  template <typename Color, typename Convert>
  void measure_row(int y, std::vector<Color>& colors, Convert convert) {
    colors.resize(2 * distances_.size());
    const std::span<Color> before = std::span(colors).first(distances_.size());
    const std::span<Color> after = std::span(colors).last(distances_.size());
    convert(expected_.layout(), expected_.row(y), before);
    convert(actual_.layout(), actual_.row(y), after);
    channel_distances(before, after, distances_);
  }

  void mark_shared_pixels(int y) {
    if (expected_.depth() == 8 && actual_.depth() == 8)
      measure_row(y, narrow_colors_, pixels_to_rgba);
    else
      measure_row(y, wide_colors_, pixels_to_wide);
    std::ranges::transform(distances_, marks_.begin(), [tolerance = rules_.tolerance](uint8_t distance) {
      return distance > tolerance ? PixelMark::color : PixelMark::same;
    });
    if (!both_indexed_ || rules_.colors_only) return;
    const ByteView before = expected_.row(y);
    const ByteView after = actual_.row(y);
    for (size_t x = 0; x < distances_.size(); ++x) {
      if (marks_[x] == PixelMark::same && before[x] != after[x]) marks_[x] = PixelMark::index;
      if (rules_.indices_only && before[x] == after[x]) marks_[x] = PixelMark::same;
    }
  }

  void count_index_changes(int y, PixelChanges& changes) const {
    for (size_t x = 0; x < distances_.size(); ++x) {
      if (marks_[x] == PixelMark::index) ++changes.reindexed;
      if (marks_[x] == PixelMark::color && expected_.row(y)[x] == actual_.row(y)[x]) ++changes.recolored;
    }
  }

  const Image& expected_;
  const Image& actual_;
  const PixelRules& rules_;
  bool both_indexed_;
  bool same_encoding_;
  std::vector<PixelMark> marks_;
  /// For the pixels of the current row that both pictures have.
  Bytes distances_;
  std::vector<Rgba> narrow_colors_;
  std::vector<WideColor> wide_colors_;
};

PixelChanges compare_band(RowSource& expected, RowSource& actual, const PixelRules& rules, int band) {
  const Point corner{0, band * band_rows};
  const Image before = band_or_nothing(expected, band);
  const Image after = band_or_nothing(actual, band);
  const PixelRules band_rules = rules.seen_from(corner);
  RowComparer comparer(before, after, band_rules);
  PixelChanges changes;
  for (int y = 0; y < band_rows; ++y) changes.add(comparer.count_row(y));
  changes.box = changes.box.moved(corner);
  changes.first = changes.first + corner;
  return changes;
}

}  // namespace

PixelRules PixelRules::seen_from(Point corner) const {
  PixelRules moved = *this;
  for (Rect& region : moved.ignored) region = region.moved(Point{} - corner);
  return moved;
}

void PixelChanges::add(const PixelChanges& later) {
  if (later.pixels == 0) return;
  if (pixels == 0) first = later.first;
  pixels += later.pixels;
  box = unite(box, later.box);
  reindexed += later.reindexed;
  recolored += later.recolored;
  largest = std::max(largest, later.largest);
}

Size covering_size(Size a, Size b) {
  return {std::max(a.w, b.w), std::max(a.h, b.h)};
}

Image band_or_nothing(RowSource& source, int band) {
  return band < band_count(source.layout().size) ? source.read_band(band) : Image{};
}

PixelChanges compare_rows(RowSource& expected, RowSource& actual, const PixelRules& rules, Workers& workers) {
  std::vector<PixelChanges> bands(band_count(covering_size(expected.layout().size, actual.layout().size)));
  workers.for_each(bands.size(), [&](size_t band) {
    bands[band] = compare_band(expected, actual, rules, static_cast<int>(band));
  });
  PixelChanges changes;
  for (const PixelChanges& band : bands) changes.add(band);
  return changes;
}

Grid<PixelMark> mark_changes(const Image& expected, const Image& actual, const PixelRules& rules, Size size) {
  Grid<PixelMark> marks(size);
  RowComparer comparer(expected, actual, rules);
  for (int y = 0; y < size.h; ++y) {
    const std::span<const PixelMark> row = comparer.mark_row(y);
    std::copy_n(row.begin(), std::min<size_t>(row.size(), size.w), marks.row(y).begin());
  }
  return marks;
}

}  // namespace scanloom
