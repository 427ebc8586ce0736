// After Heckbert's locally sorted search ("Color Image Quantization for Frame Buffer Display", 1982): colour
// space is cut into cubes, and each keeps the few entries that can win inside it.

#include "scanloom/ops/palette/nearest_entry.hpp"

#include <algorithm>

#include "scanloom/base/platform.hpp"
#include "scanloom/ops/palette/color_cubes.hpp"

namespace scanloom {
namespace {

constexpr int cube_bits = 3;
constexpr int cube_side = 1 << cube_bits;
constexpr uint32_t cube_total = cube_count(cube_bits);
/// Most cubes have no more contenders than this, and trying a fixed number needs no branch.
constexpr int short_cube_list = 4;
constexpr int long_cube_list = 7;
constexpr int searched_color_bits = 13;

constexpr bool is_short_cube_list(uint64_t list) {
  return (list >> 56) - 1 < short_cube_list;
}

/// The product of spread(x, y, z) and spread(w, v, u) has xu + yv + zw in bits 40 to 59.
constexpr uint64_t spread_channels(uint64_t low, uint64_t middle, uint64_t high) {
  return low | middle << 20 | high << 40;
}

/// Pixels are matched this many at a time.
constexpr size_t nearest_batch = 256;

/// For each pixel of a batch, the first contenders of its cube, as in NearestEntry::tagged_.
using BatchContenders = std::array<std::array<uint32_t, nearest_batch>, short_cube_list>;

SCANLOOM_VECTOR_KERNEL void cubes_of_batch(const Rgba* __restrict colors, size_t count,
                                           uint32_t* __restrict cubes) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t word = word_at(colors + i);
    cubes[i] = is_opaque_word(word) ? cube_number(word, cube_bits) : cube_total;
  }
}

SCANLOOM_VECTOR_KERNEL void nearest_of_batch(const Rgba* __restrict colors, size_t count,
                                             const BatchContenders& contenders, uint8_t* __restrict indices) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t word = word_at(colors + i);
    int32_t lowest = INT32_MAX;
    SCANLOOM_UNROLL
    for (const auto& column : contenders) {
      const auto squared_gap = [&](int shift) {
        const auto gap =
            static_cast<int32_t>(word >> shift & 0xFF) - static_cast<int32_t>(column[i] >> shift & 0xFF);
        return gap * gap;
      };
      lowest = std::min(lowest, (squared_gap(0) + squared_gap(8) + squared_gap(16)) << 8 |
                                    static_cast<int32_t>(column[i] >> 24));
    }
    indices[i] = static_cast<uint8_t>(lowest);
  }
}

}  // namespace

NearestEntry::NearestEntry(const Palette& palette, const SlotSet& usable)
    : palette_(palette),
      usable_(usable),
      cubes_(cube_total + 1),
      searched_(size_t{1} << searched_color_bits) {
  for (int index = 0; index < palette.size(); ++index) {
    const Rgba color = palette.colors[index];
    if (!usable[index]) continue;
    any_.add(premultiplied(color), index);
    if (color.a == 255) opaque_.add(color, index);
    spread_[index] = spread_channels(color.b, color.g, color.r);
    tagged_[index] = color_word(color.with_alpha(static_cast<uint8_t>(index)));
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

uint8_t NearestEntry::find(Rgba color) const {
  if (color.a != 255) return color.a == 0 ? clear_index_ : look_further(color);
  const uint64_t list = cubes_[cube_number(color_word(color), cube_bits)].load(std::memory_order_relaxed);
  return is_short_cube_list(list) ? best_in_list(list, short_cube_list, color) : look_further(color);
}

uint8_t NearestEntry::look_further(Rgba color) const {
  if (color.a == 255 && !opaque_.empty()) {
    const uint32_t cube = cube_number(color_word(color), cube_bits);
    uint64_t list = cubes_[cube].load(std::memory_order_relaxed);
    if (list == 0) cubes_[cube].store(list = list_for_cube(cube), std::memory_order_relaxed);
    if (list >> 56 <= long_cube_list) return best_in_list(list, long_cube_list, color);
  }
  std::atomic<uint64_t>& memo = searched_[color.packed() * 0x9E3779B1 >> (32 - searched_color_bits)];
  const uint64_t tag = uint64_t{color.packed()} << 1 | 1;
  uint64_t result = memo.load(std::memory_order_relaxed);
  if (result >> 8 != tag) memo.store(result = tag << 8 | search(color), std::memory_order_relaxed);
  return static_cast<uint8_t>(result);
}

uint64_t NearestEntry::list_for_cube(uint32_t cube) const {
  std::array<uint8_t, 256> indices;
  const int count = opaque_.contenders(cube_corner(cube, cube_bits), cube_side, indices);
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

/// Every pixel first gets the best of a short list, without a branch. The few for which that is not enough
/// are noted, and looked up afterwards.
void NearestEntry::find_batch(std::span<const Rgba> colors, uint8_t* indices) const {
  std::array<uint32_t, nearest_batch> cubes;
  BatchContenders contenders;
  std::array<uint8_t, nearest_batch> unsure;
  size_t unsure_count = 0;
  cubes_of_batch(colors.data(), colors.size(), cubes.data());
  const std::atomic<uint64_t>* const lists = cubes_.data();
  for (size_t i = 0; i < colors.size(); ++i) {
    const uint64_t list = lists[cubes[i]].load(std::memory_order_relaxed);
    SCANLOOM_UNROLL
    for (int place = 0; place < short_cube_list; ++place)
      contenders[place][i] = tagged_[list >> 8 * place & 0xFF];
    unsure[unsure_count] = static_cast<uint8_t>(i);
    unsure_count += is_short_cube_list(list) ? 0 : 1;
  }
  nearest_of_batch(colors.data(), colors.size(), contenders, indices);
  for (const uint8_t i : std::span(unsure).first(unsure_count))
    indices[i] = colors[i].a == 0 ? clear_index_ : look_further(colors[i]);
}

void NearestEntry::find_all(std::span<const Rgba> colors, std::span<uint8_t> indices) const {
  for (size_t first = 0; first < colors.size(); first += nearest_batch)
    find_batch(colors.subspan(first, std::min(nearest_batch, colors.size() - first)), &indices[first]);
}

}  // namespace scanloom
