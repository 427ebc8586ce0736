#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// Finds the boxes that touch a band of rows without a look at the others.
class RectIndex {
 public:
  RectIndex() = default;
  explicit RectIndex(std::vector<Rect> boxes) : boxes_(std::move(boxes)), by_top_(boxes_.size()) {
    std::iota(by_top_.begin(), by_top_.end(), 0);
    std::ranges::stable_sort(by_top_, {}, [&](uint32_t at) { return boxes_[at].y; });
    for (const Rect box : boxes_) {
      reach_ = unite(reach_, box);
      tallest_ = std::max(tallest_, box.h);
    }
  }

  [[nodiscard]] Rect box(uint32_t position) const { return boxes_[position]; }
  /// Around all the boxes.
  [[nodiscard]] Rect reach() const { return reach_; }

  /// The positions of those that share a row with `area`, rising.
  [[nodiscard]] std::vector<uint32_t> in_rows_of(Rect area) const {
    const auto top = [&](uint32_t at) { return boxes_[at].y; };
    std::vector<uint32_t> near(std::ranges::lower_bound(by_top_, area.y - tallest_, {}, top),
                               std::ranges::lower_bound(by_top_, area.bottom(), {}, top));
    std::erase_if(near, [&](uint32_t at) { return boxes_[at].bottom() <= area.y; });
    std::ranges::sort(near);
    return near;
  }

 private:
  std::vector<Rect> boxes_;
  std::vector<uint32_t> by_top_;
  Rect reach_;
  int tallest_ = 0;
};

}  // namespace scanloom
