#include "scanloom/ops/compare/regions.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <span>

namespace scanloom {
namespace {

/// Browsers refuse pictures with much longer sides.
constexpr int longest_window_side = 16384;
constexpr size_t most_windows = 8;

/// The changes within each square of a grid that has any, by its row and column.
using ChangedSquares = std::map<std::pair<int, int>, ChangeRegion>;

ChangedSquares squares_of_band(const Grid<PixelMark>& marks, int top, int side) {
  ChangedSquares squares;
  for (int y = 0; y < marks.height(); ++y) {
    for (int left = 0; left < marks.width(); left += side) {
      const std::span<const PixelMark> run = marks.row(y).subspan(left, std::min(side, marks.width() - left));
      const auto is_changed = [](PixelMark mark) { return mark != PixelMark::same; };
      const int64_t count = std::ranges::count_if(run, is_changed);
      if (count == 0) continue;
      const int first = left + static_cast<int>(std::ranges::find_if(run, is_changed) - run.begin());
      const int end =
          left + static_cast<int>(run.rend() - std::find_if(run.rbegin(), run.rend(), is_changed));
      ChangeRegion& square =
          squares.try_emplace({(top + y) / side, left / side}, ChangeRegion{{}, 0, {first, top + y}})
              .first->second;
      square.box = unite(square.box, {first, top + y, end - first, 1});
      square.pixels += count;
    }
  }
  return squares;
}

/// Takes the first square out, with all that touch it.
ChangeRegion take_region(ChangedSquares& squares) {
  std::vector<std::pair<std::pair<int, int>, ChangeRegion>> members{*squares.begin()};
  squares.erase(squares.begin());
  ChangeRegion region;
  for (size_t next = 0; next < members.size(); ++next) {
    const std::pair<int, int> place = members[next].first;
    region.box = unite(region.box, members[next].second.box);
    region.pixels += members[next].second.pixels;
    for (int step = 0; step < 9; ++step) {
      if (const auto near = squares.extract({place.first + step / 3 - 1, place.second + step % 3 - 1}))
        members.emplace_back(near.key(), near.mapped());
    }
  }
  const Point middle{region.box.x + region.box.w / 2, region.box.y + region.box.h / 2};
  region.focus =
      std::ranges::min(members, {}, [&](const auto& member) {
        return std::abs(member.second.focus.x - middle.x) + std::abs(member.second.focus.y - middle.y);
      }).second.focus;
  return region;
}

/// As much of `area` around `focus` as the budget allows.
Rect cut_to_budget(Rect area, Point focus, int64_t budget) {
  const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(budget)));
  const auto w =
      static_cast<int>(std::min<int64_t>({area.w, longest_window_side, std::max(side, budget / area.h)}));
  const auto h = static_cast<int>(std::min<int64_t>({area.h, longest_window_side, budget / w}));
  return {std::clamp(focus.x - w / 2, area.x, area.right() - w),
          std::clamp(focus.y - h / 2, area.y, area.bottom() - h), w, h};
}

/// `was_cut` is set when a window had to be smaller than its region and margin. Each leaves a quarter of the
/// budget to those after it.
std::vector<Rect> windows_with_margin(Size picture, const std::vector<ChangeRegion>& regions, int margin,
                                      int64_t budget, bool& was_cut) {
  constexpr int64_t least_window_pixels = 16 * 16;
  std::vector<Rect> windows;
  for (const ChangeRegion& region : regions) {
    if (windows.size() == most_windows) break;
    if (std::ranges::any_of(windows, [&](Rect window) { return window.contains(region.box); })) continue;
    const Rect box = region.box;
    const Rect wanted = intersect({box.x - margin, box.y - margin, box.w + 2 * margin, box.h + 2 * margin},
                                  Rect::of(picture));
    const int64_t share = &region == &regions.back() ? budget : budget * 3 / 4;
    const Rect window = share < least_window_pixels ? Rect{} : cut_to_budget(wanted, region.focus, share);
    was_cut |= window != wanted;
    if (window.empty()) break;
    windows.push_back(window);
    budget -= window.size().area();
  }
  return windows;
}

}  // namespace

std::vector<ChangeRegion> find_change_regions(RowSource& expected, RowSource& actual, const PixelRules& rules,
                                              Workers& workers) {
  const Size size = covering_size(expected.layout().size, actual.layout().size);
  const int side = size.area() > int64_t{4096} * 4096 ? band_rows : band_rows / 4;
  std::vector<ChangedSquares> bands(band_count(size));
  workers.for_each(bands.size(), [&](size_t index) {
    const int band = static_cast<int>(index);
    const Rect area = band_area(size, band);
    const Grid<PixelMark> marks = mark_changes(band_or_nothing(expected, band), band_or_nothing(actual, band),
                                               rules.seen_from(area.corner()), area.size());
    bands[index] = squares_of_band(marks, area.y, side);
  });
  ChangedSquares squares;
  for (ChangedSquares& band : bands) squares.merge(band);
  std::vector<ChangeRegion> regions;
  while (!squares.empty()) regions.push_back(take_region(squares));
  std::ranges::stable_sort(regions, std::greater{}, &ChangeRegion::pixels);
  return regions;
}

std::vector<Rect> windows_on_regions(Size picture, const std::vector<ChangeRegion>& regions, int64_t budget) {
  const Rect start = cut_to_budget(Rect::of(picture), {}, budget);
  if (regions.empty() || start == Rect::of(picture)) return {start};
  std::vector<Rect> windows;
  for (const int margin : {256, 96, 32, 8, 0}) {
    bool was_cut = false;
    windows = windows_with_margin(picture, regions, margin, budget, was_cut);
    if (!was_cut) break;
  }
  return windows;
}

}  // namespace scanloom
