// Skyline bottom-left packing (Jylanki, "A Thousand Ways to Pack the Bin"), tallest first, tried at many
// widths.

#include "scanloom/ops/sheet/pack.hpp"

// Private to this file, since a game may have its own copy.
#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_rect_pack.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>

namespace scanloom {
namespace {

/// Placements over all the widths tried: many widths for few sizes, where one unlucky row matters most.
constexpr int pack_effort = 60'000;
constexpr int least_pack_widths = 4;

std::vector<int> tallest_first(const std::vector<Size>& sizes) {
  std::vector<int> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return std::pair(sizes[i].h, sizes[i].w); });
  return order;
}

int round_sheet_side(int side, const PackRules& rules) {
  return rules.power_of_two ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(side))) : side;
}

std::optional<Packing> pack_at_width(const std::vector<Size>& sizes, const std::vector<int>& order, int width,
                                     const PackRules& rules) {
  std::vector<stbrp_node> nodes(width + rules.padding);
  stbrp_context skyline;
  stbrp_init_target(&skyline, width + rules.padding, rules.max_side + rules.padding, nodes.data(),
                    static_cast<int>(nodes.size()));
  std::vector<Point> corners(sizes.size());
  Size used;
  for (const int i : order) {
    // One at a time, or stb would sort them with qsort, whose ties differ between C libraries.
    stbrp_rect rect{0, sizes[i].w + rules.padding, sizes[i].h + rules.padding, 0, 0, 0};
    stbrp_pack_rects(&skyline, &rect, 1);
    corners[i] = {rect.x, rect.y};
    if (rect.was_packed == 0 || rect.y + sizes[i].h > rules.max_side) return std::nullopt;
    used = {std::max(used.w, rect.x + sizes[i].w), std::max(used.h, rect.y + sizes[i].h)};
  }
  return Packing{{round_sheet_side(used.w, rules), round_sheet_side(used.h, rules)}, std::move(corners)};
}

/// Widths that give a sheet between about 1:2 and 2:1.
std::set<int> widths_to_try(const std::vector<Size>& sizes, const PackRules& rules) {
  int64_t area = 0;
  int widest = 0;
  for (const Size size : sizes) {
    area += Size{size.w + rules.padding, size.h + rules.padding}.area();
    widest = std::max(widest, size.w);
  }
  const int square = static_cast<int>(std::sqrt(static_cast<double>(area)));
  const int least = std::min(std::max(widest, square * 7 / 10), rules.max_side);
  const int most = std::clamp(square * 3 / 2, least, rules.max_side);
  const int steps = std::clamp(pack_effort / static_cast<int>(sizes.size()), least_pack_widths, 512);
  std::set<int> widths;
  for (int step = 0; step <= steps; ++step)
    widths.insert(round_sheet_side(least + (most - least) * step / steps, rules));
  return widths;
}

/// The smaller sheet is better, then the squarer, then the wider.
auto sheet_cost(Size sheet) {
  return std::tuple(sheet.area(), std::max(sheet.w, sheet.h), sheet.h);
}

}  // namespace

bool fits_one_sheet(const std::vector<Size>& sizes, const PackRules& rules) {
  return pack_at_width(sizes, tallest_first(sizes), rules.max_side, rules).has_value();
}

Packing pack(const std::vector<Size>& sizes, const PackRules& rules) {
  const std::vector<int> order = tallest_first(sizes);
  std::optional<Packing> best;
  for (const int width : widths_to_try(sizes, rules)) {
    std::optional<Packing> packing = pack_at_width(sizes, order, width, rules);
    if (packing && (!best || sheet_cost(packing->sheet) < sheet_cost(best->sheet))) best = std::move(packing);
  }
  return best ? std::move(*best) : pack_at_width(sizes, order, rules.max_side, rules).value();
}

}  // namespace scanloom
