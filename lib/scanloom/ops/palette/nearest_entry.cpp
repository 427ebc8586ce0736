// After Heckbert's locally sorted search ("Color Image Quantization for Frame Buffer Display", 1982): colour
// space is cut into cubes, and each keeps the few entries that can win inside it.

#include "scanloom/ops/palette/nearest_entry.hpp"

#include <algorithm>

#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

constexpr int cube_bits = 3;
constexpr int cube_side = 1 << cube_bits;
constexpr int cubes_across = 256 / cube_side;
/// Most cubes have no more contenders than this, and trying a fixed number needs no branch.
constexpr int short_cube_list = 4;
constexpr int long_cube_list = 7;
constexpr int searched_color_bits = 13;

constexpr size_t cube_of(Rgba color) {
  return ((color.r >> cube_bits) * cubes_across + (color.g >> cube_bits)) * cubes_across +
         (color.b >> cube_bits);
}

/// The product of spread(x, y, z) and spread(w, v, u) has xu + yv + zw in bits 40 to 59.
constexpr uint64_t spread_channels(uint64_t low, uint64_t middle, uint64_t high) {
  return low | middle << 20 | high << 40;
}

}  // namespace

NearestEntry::NearestEntry(const Palette& palette, const SlotSet& usable)
    : palette_(palette),
      usable_(usable),
      cubes_(cubes_across * cubes_across * cubes_across),
      searched_(size_t{1} << searched_color_bits) {
  for (int index = 0; index < palette.size(); ++index) {
    const Rgba color = palette.colors[index];
    if (!usable[index]) continue;
    any_.add(premultiplied(color), index);
    if (color.a == 255) opaque_.add(color, index);
    spread_[index] = spread_channels(color.b, color.g, color.r);
    base_rank_[index] = 256 * color_dot(color, color) + index;
  }
  if (!any_.empty()) clear_index_ = any_.nearest(clear_color).index;
}

inline uint8_t NearestEntry::best_in_list(uint64_t list, int count, Rgba color) const {
  const uint64_t pixel = spread_channels(color.r, color.g, color.b);
  int64_t lowest = INT64_MAX;
  SCANLOOM_UNROLL
  for (int i = 0; i < count; ++i) {
    const auto index = static_cast<uint8_t>(list >> (8 * i));
    const auto scaled_dot = static_cast<int64_t>(pixel * spread_[index] >> 31 & 0xFFFFF << 9);
    lowest = std::min(lowest, base_rank_[index] - scaled_dot);
  }
  return static_cast<uint8_t>(lowest);
}

inline uint8_t NearestEntry::look_up(Rgba color) const {
  if (color.a != 255) return color.a == 0 ? clear_index_ : look_further(color);
  const uint64_t list = cubes_[cube_of(color)].load(std::memory_order_relaxed);
  const bool is_short = (list >> 56) - 1 < short_cube_list;
  return is_short ? best_in_list(list, short_cube_list, color) : look_further(color);
}

uint8_t NearestEntry::look_further(Rgba color) const {
  if (color.a == 255 && !opaque_.empty()) {
    std::atomic<uint64_t>& cube = cubes_[cube_of(color)];
    uint64_t list = cube.load(std::memory_order_relaxed);
    if (list == 0) cube.store(list = list_for_cube(color), std::memory_order_relaxed);
    if (list >> 56 <= long_cube_list) return best_in_list(list, long_cube_list, color);
  }
  std::atomic<uint64_t>& memo = searched_[color.packed() * 0x9E3779B1 >> (32 - searched_color_bits)];
  const uint64_t tag = uint64_t{color.packed()} << 1 | 1;
  uint64_t result = memo.load(std::memory_order_relaxed);
  if (result >> 8 != tag) memo.store(result = tag << 8 | search(color), std::memory_order_relaxed);
  return static_cast<uint8_t>(result);
}

uint64_t NearestEntry::list_for_cube(Rgba color) const {
  const auto low = [](uint8_t value) { return static_cast<uint8_t>(value & -cube_side); };
  std::array<uint8_t, 256> indices;
  const int count = opaque_.contenders({low(color.r), low(color.g), low(color.b)}, cube_side, indices);
  uint64_t list = static_cast<uint64_t>(std::min(count, long_cube_list + 1)) << 56;
  for (int i = 0; i < long_cube_list; ++i) list |= uint64_t{indices[std::min(i, count - 1)]} << (8 * i);
  return list;
}

uint8_t NearestEntry::search(Rgba color) const {
  if (color.a == 255 && !opaque_.empty()) return opaque_.nearest(color).index;
  const ColorMatch match = any_.nearest(premultiplied(color));
  // Premultiplying can make faint colours equal, so the very same colour is looked for among them.
  for (int index = match.index; match.distance == 0 && index < palette_.size(); ++index) {
    if (usable_[index] && palette_.colors[index] == color) return index;
  }
  return match.index;
}

uint8_t NearestEntry::find(Rgba color) const {
  return look_up(color);
}

void NearestEntry::find_all(std::span<const Rgba> colors, std::span<uint8_t> indices) const {
  for (size_t i = 0; i < colors.size(); ++i) indices[i] = look_up(colors[i]);
}

}  // namespace scanloom
