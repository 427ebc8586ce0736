#pragma once

// The distance between two colours is the squared Euclidean one between their premultiplied values, so
// what cannot be seen does not count.

#include <array>
#include <cstdint>

#include "scanloom/model/color.hpp"

namespace scanloom {

constexpr Rgba premultiplied(Rgba color) {
  const auto scaled = [&](int value) { return static_cast<uint8_t>((value * color.a + 127) / 255); };
  return {scaled(color.r), scaled(color.g), scaled(color.b), color.a};
}

constexpr int color_dot(Rgba p, Rgba q) {
  return p.r * q.r + p.g * q.g + p.b * q.b + p.a * q.a;
}

constexpr int color_distance(Rgba p, Rgba q) {
  return color_dot(p, p) - 2 * color_dot(p, q) + color_dot(q, q);
}

struct ColorMatch {
  uint8_t index = 0;
  int distance = 0;

  bool operator==(const ColorMatch&) const = default;
};

/// Up to 256 premultiplied colours, laid out so that vector code can try them all.
class ColorSearch {
 public:
  ColorSearch();

  void add(Rgba point, int index);
  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// The nearest to a premultiplied colour, and of equals the one with the lowest index. When empty, the
  /// distance is more than any between colours.
  [[nodiscard]] ColorMatch nearest(Rgba point) const;

  /// Writes the indices of all that may be nearest to some colour of the opaque cube with these lowest
  /// values and `side`, and returns how many they are. The entries must be opaque. Not when empty.
  int contenders(Rgba corner, int side, std::array<uint8_t, 256>& indices) const;

  /// An entry's rank for the point p is `base - p . (r, g, b, a)`. That is 256 x (its distance - p . p) plus
  /// its index, so one minimum finds both.
  struct Columns {
    alignas(32) std::array<int32_t, 256> r{}, g{}, b{}, a{}, base{};
  };

 private:
  Columns columns_;
  int size_ = 0;
};

}  // namespace scanloom
