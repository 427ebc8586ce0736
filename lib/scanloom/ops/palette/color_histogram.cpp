#include "scanloom/ops/palette/color_histogram.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/palette/color_cubes.hpp"

namespace scanloom {
namespace {

/// At 5 bits a channel all opaque colours fit the first limit. Only translucent ones need the second.
constexpr size_t most_histogram_cells(int dropped_bits) {
  return dropped_bits < 3 ? size_t{1} << 15 : size_t{1} << 18;
}

constexpr size_t histogram_slots_per_cell = 8;

// A tally stands for the opaque pixels in one cube of colours that differ in their low 2 or 3 bits. From the
// top, 16 bits each: their number, and the sums of those bits of green, blue and red.
constexpr int fine_tally_bits = 2;
constexpr int coarse_tally_bits = 3;
constexpr uint64_t full_tally = uint64_t{8192} << 48;

constexpr uint64_t tally_of(uint32_t word, int low_bits) {
  const uint32_t mask = (1U << low_bits) - 1;
  return uint64_t{1} << 48 | uint64_t{word & mask << 8} << 24 | (word & mask * 0x10001);
}

/// Whether the opaque pixels in some rows from `top` on are by themselves too many for cells that drop 1 bit.
bool rows_outgrow_one_bit(const Image& image, int top) {
  constexpr int most_pixels = 1 << 18;
  const int bottom = std::min(image.height(), top + 1 + most_pixels / image.width());
  std::vector<uint64_t> met(cube_count(1) / 64);
  std::vector<Rgba> row(image.width());
  size_t cubes = 0;
  for (int y = top; y < bottom && cubes <= most_histogram_cells(1); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    for (const Rgba color : row) {
      const uint32_t cube = cube_number(color_word(color), 1);
      const uint64_t bit = static_cast<uint64_t>(color.a == 255) << cube % 64;
      cubes += (bit & ~met[cube / 64]) != 0 ? 1 : 0;
      met[cube / 64] |= bit;
    }
  }
  return cubes > most_histogram_cells(1);
}

}  // namespace

ColorHistogram::ColorHistogram(Translucency translucency)
    : translucency_(translucency), slots_(size_t{1} << slot_bits_) {}

/// Opaque colours never share a cell with translucent ones.
inline uint32_t ColorHistogram::key_of(uint32_t packed) const {
  return packed & (key_mask_ | ((packed & 0xFF) == 0xFF ? 0xFF : 0));
}

/// The slot that holds `key`, or the empty one where it belongs.
inline size_t ColorHistogram::slot_of(uint32_t key) const {
  size_t slot = (key * 0x9E3779B97F4A7C15) >> (64 - slot_bits_);
  while (slots_[slot] != 0 && cells_[slots_[slot] - 1].key != key) slot = (slot + 1) & (slots_.size() - 1);
  return slot;
}

void ColorHistogram::add_cell(const Cell& cell) {
  const uint32_t key = key_of(cell.key);
  uint32_t& position = slots_[slot_of(key)];
  if (position == 0) {
    cells_.push_back({key});
    position = cells_.size();
  }
  Cell& sum = cells_[position - 1];
  sum = {key, sum.count + cell.count, sum.r + cell.r, sum.g + cell.g, sum.b + cell.b, sum.a + cell.a};
  if (cells_.size() > most_histogram_cells(dropped_bits_)) {
    rebuild(dropped_bits_ + 1, slot_bits_);
  } else if (cells_.size() * histogram_slots_per_cell > slots_.size()) {
    rebuild(dropped_bits_, slot_bits_ + 2);
  }
}

void ColorHistogram::rebuild(int dropped_bits, int slot_bits) {
  dropped_bits_ = dropped_bits;
  key_mask_ = (0xFFU << dropped_bits & 0xFF) * 0x01010101;
  slot_bits_ = slot_bits;
  slots_.assign(size_t{1} << slot_bits, 0);
  const std::vector<Cell> old = cells_;
  cells_.clear();
  for (const Cell& cell : old) add_cell(cell);
}

void ColorHistogram::add(Rgba color, uint64_t count) {
  has_transparency_ |= color.a != 255;
  if (translucency_ == Translucency::flatten) color = flattened(color);
  if (color.a == 0) return;
  add_cell({color.packed(), count, color.r * count, color.g * count, color.b * count, color.a * count});
}

void ColorHistogram::add_row(std::span<const Rgba> row) {
  for (const Rgba color : row) {
    if (color.a == 0 && has_transparency_) continue;
    const uint32_t position = color.a == 255 ? slots_[slot_of(key_of(color.packed()))] : 0;
    if (position == 0) {
      add(color);
      continue;
    }
    Cell& cell = cells_[position - 1];
    cell.count += 1;
    cell.r += color.r;
    cell.g += color.g;
    cell.b += color.b;
    cell.a += 255;
  }
}

void ColorHistogram::add_tally(Rgba corner, uint64_t tally) {
  const uint64_t count = tally >> 48;
  add_cell({corner.packed(), count, corner.r * count + (tally & 0xFFFF),
            corner.g * count + (tally >> 32 & 0xFFFF), corner.b * count + (tally >> 16 & 0xFFFF),
            255 * count});
}

template <int LowBits>
void ColorHistogram::tally_row(std::span<const Rgba> row) {
  uint64_t* const tallies = tallies_.sums.data();
  size_t used = tallies_.used;
  for (const Rgba& color : row) {
    const uint32_t word = word_at(&color);
    if (!is_opaque_word(word)) {
      add(color);
      continue;
    }
    const uint32_t cube = cube_number(word, LowBits);
    if (LowBits == fine_tally_bits) used += tallies[cube] == 0 ? 1 : 0;
    tallies[cube] += tally_of(word, LowBits);
    if (tallies[cube] < full_tally) continue;
    add_tally(cube_corner(cube, LowBits), std::exchange(tallies[cube], 0));
    if (LowBits == fine_tally_bits) --used;
  }
  tallies_.used = used;
}

/// Once the cells are as coarse as the cubes, pixels go through tallies, which need no search.
void ColorHistogram::add_coarse_row(std::span<const Rgba> row) {
  if (dropped_bits_ == fine_tally_bits && tallies_.used > most_histogram_cells(fine_tally_bits))
    rebuild(coarse_tally_bits, slot_bits_);
  if (const int low_bits = std::min(dropped_bits_, coarse_tally_bits); low_bits != tallies_.low_bits)
    add_tallies(std::exchange(tallies_, {low_bits, std::vector<uint64_t>(cube_count(low_bits))}));
  if (tallies_.low_bits == fine_tally_bits) {
    tally_row<fine_tally_bits>(row);
  } else {
    tally_row<coarse_tally_bits>(row);
  }
}

void ColorHistogram::add_tallies(const Tallies& tallies) {
  for (uint32_t cube = 0; cube < tallies.sums.size(); ++cube) {
    if (tallies.sums[cube] != 0) add_tally(cube_corner(cube, tallies.low_bits), tallies.sums[cube]);
  }
}

void ColorHistogram::add(const Image& image) {
  if (image.indexed()) {
    std::array<uint64_t, 256> counts{};
    for (const uint8_t index : image.bytes()) ++counts[index];
    for (int index = 0; index < image.palette().size(); ++index) {
      if (counts[index] > 0) add(image.palette().colors[index], counts[index]);
    }
    return;
  }
  constexpr size_t cells_of_a_photograph = 4096;
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    // To fill the cells only to merge them, twice over, would take longer than all the rest of a photograph.
    const size_t pixels_left = row.size() * (image.height() - y);
    if (dropped_bits_ < fine_tally_bits && cells_.size() > cells_of_a_photograph &&
        pixels_left > most_histogram_cells(1) && !std::exchange(looked_ahead_, true) &&
        rows_outgrow_one_bit(image, y))
      rebuild(fine_tally_bits, slot_bits_);
    pixels_to_rgba(image.layout(), image.row(y), row);
    if (dropped_bits_ < fine_tally_bits) {
      add_row(row);
    } else {
      add_coarse_row(row);
    }
  }
}

void ColorHistogram::merge(const ColorHistogram& other) {
  has_transparency_ |= other.has_transparency_;
  if (other.dropped_bits_ > dropped_bits_)
    rebuild(other.dropped_bits_, std::max(slot_bits_, other.slot_bits_));
  for (const Cell& cell : other.cells_) add_cell(cell);
  add_tallies(other.tallies_);
}

std::vector<ColorCount> ColorHistogram::colors() const {
  if (!tallies_.sums.empty()) {
    ColorHistogram in_cells(translucency_);
    in_cells.merge(*this);
    return in_cells.colors();
  }
  std::vector<ColorCount> colors;
  colors.reserve(cells_.size());
  for (const Cell& cell : cells_) {
    const auto mean = [&](uint64_t sum) { return static_cast<uint8_t>((sum + cell.count / 2) / cell.count); };
    colors.push_back({{mean(cell.r), mean(cell.g), mean(cell.b), mean(cell.a)}, cell.count});
  }
  // A mean lies inside its cell, so no two are equal.
  std::ranges::sort(colors, {}, [](const ColorCount& entry) { return entry.color.packed(); });
  return colors;
}

void ColorCounter::add(const Image& image) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.emplace_back(translucency_);
  ColorHistogram part = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  part.add(image);
  lock.lock();
  idle_.push_back(std::move(part));
}

void ColorCounter::add(RowSource& rows, Workers& workers) {
  workers.for_each(band_count(rows.layout().size),
                   [&](size_t band) { add(rows.read_band(static_cast<int>(band))); });
}

ColorHistogram ColorCounter::total() const {
  ColorHistogram sum(translucency_);
  for (const ColorHistogram& part : idle_) sum.merge(part);
  return sum;
}

ColorHistogram histogram_of(const std::vector<Frame>& frames, Workers& workers) {
  ColorCounter counter(Translucency::flatten);
  workers.for_each(frames.size(), [&](size_t index) { counter.add(frames[index].image); });
  return counter.total();
}

}  // namespace scanloom
