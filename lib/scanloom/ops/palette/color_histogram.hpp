#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "scanloom/model/color_depth.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// What becomes of pixels that are neither opaque nor fully transparent.
enum class Translucency { flatten, keep };

/// Transparent when the alpha is under 128, and else opaque.
constexpr Rgba flattened(Rgba color) {
  constexpr uint32_t alpha = color_word({0, 0, 0, 255});
  const uint32_t word = color_word(color);
  return std::bit_cast<Rgba>((word & color_word({0, 0, 0, 128})) != 0 ? word | alpha : word & ~alpha);
}

struct ColorCount {
  Rgba color;
  uint64_t count = 0;

  bool operator==(const ColorCount&) const = default;
};

/// Counts visible colours in bounded memory: each by itself while there are up to 32,768, and then in cells
/// that ignore more and more low bits. The result does not depend on the order in which pixels arrive.
class ColorHistogram {
 public:
  explicit ColorHistogram(Translucency translucency = Translucency::flatten);

  void add(Rgba color, uint64_t count = 1);
  void add(const Image& image);
  void merge(const ColorHistogram& other);

  [[nodiscard]] Translucency translucency() const { return translucency_; }
  /// Whether any pixel was less than opaque.
  [[nodiscard]] bool has_transparency() const { return has_transparency_; }
  /// Whether every colour has a cell of its own.
  [[nodiscard]] bool is_exact() const { return dropped_bits_ == 0; }
  /// Each cell's mean colour, in a fixed order.
  [[nodiscard]] std::vector<ColorCount> colors() const;

 private:
  struct Cell {
    uint32_t key = 0;
    uint64_t count = 0;
    uint64_t r = 0;
    uint64_t g = 0;
    uint64_t b = 0;
    uint64_t a = 0;
  };

  /// Opaque pixels that are not in the cells yet, by cube.
  struct Tallies {
    int low_bits = 0;
    std::vector<uint64_t> sums = {};
    /// How many of the finer cubes have any.
    size_t used = 0;
  };

  void add_row(std::span<const Rgba> row);
  void add_coarse_row(std::span<const Rgba> row);
  template <int LowBits>
  void tally_row(std::span<const Rgba> row);
  void add_tally(Rgba corner, uint64_t tally);
  void add_tallies(const Tallies& tallies);
  void add_cell(const Cell& cell);
  [[nodiscard]] uint32_t key_of(uint32_t packed) const;
  [[nodiscard]] size_t slot_of(uint32_t key) const;
  void rebuild(int dropped_bits, int slot_bits);

  Translucency translucency_;
  bool has_transparency_ = false;
  int dropped_bits_ = 0;
  uint32_t key_mask_ = ~0U;
  int slot_bits_ = 10;
  /// An open-addressed table of positions in `cells_`, counted from 1.
  std::vector<uint32_t> slots_;
  std::vector<Cell> cells_;
  /// Empty until the cells are coarse.
  Tallies tallies_;
  bool looked_ahead_ = false;
};

/// A histogram that many threads add to at once.
class ColorCounter {
 public:
  explicit ColorCounter(Translucency translucency) : translucency_(translucency) {}

  void add(const Image& image);
  void add(RowSource& rows, Workers& workers);
  /// Call once every `add` has returned.
  [[nodiscard]] ColorHistogram total() const;

 private:
  Translucency translucency_;
  std::mutex mutex_;
  /// The parts that no thread is adding to.
  std::vector<ColorHistogram> idle_;
};

/// The colours of all the frames, flattened.
ColorHistogram histogram_of(const std::vector<Frame>& frames, Workers& workers);

}  // namespace scanloom
