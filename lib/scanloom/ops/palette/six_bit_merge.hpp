#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "scanloom/ops/palette/color_histogram.hpp"

namespace scanloom {

/// Looks for two colours that become one at 6 bits. It gives up past 256 colours, which are no artist's
/// choice, and so costs nothing on a photo.
class SixBitMergeFinder {
 public:
  SixBitMergeFinder() { seen_.fill(clear_color); }

  void add(std::span<const Rgba> colors);
  void add(const Image& image);
  /// Names the first two that merged.
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  static constexpr int slot_bits = 10;

  [[nodiscard]] bool gave_up() const;

  /// An open-addressed table by 6-bit colour.
  std::array<Rgba, 1 << slot_bits> seen_;
  int distinct_ = 0;
  std::optional<std::array<Rgba, 2>> merged_;
};

std::optional<std::string> six_bit_merge(std::span<const Rgba> colors);
std::optional<std::string> six_bit_merge(const ColorHistogram& histogram);

}  // namespace scanloom
