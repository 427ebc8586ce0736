#pragma once

#include <span>
#include <vector>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// A rectangle of values, by rows. Use uint8_t for flags.
template <typename T>
class Grid {
 public:
  Grid() = default;
  explicit Grid(Size size, const T& value = T{}) : size_(size), cells_(size.area(), value) {}

  bool operator==(const Grid&) const = default;
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.w; }
  [[nodiscard]] int height() const { return size_.h; }
  [[nodiscard]] bool contains(Point p) const { return size_.contains(p); }

  T& operator[](Point p) { return cells_[start_of(p.y) + p.x]; }
  const T& operator[](Point p) const { return cells_[start_of(p.y) + p.x]; }
  std::span<T> row(int y) { return cells().subspan(start_of(y), size_.w); }
  [[nodiscard]] std::span<const T> row(int y) const { return cells().subspan(start_of(y), size_.w); }
  std::span<T> cells() { return cells_; }
  [[nodiscard]] std::span<const T> cells() const { return cells_; }

 private:
  [[nodiscard]] size_t start_of(int y) const { return static_cast<size_t>(y) * size_.w; }

  Size size_;
  std::vector<T> cells_;
};

}  // namespace scanloom
