#pragma once

#include <memory>
#include <optional>
#include <span>

#include "scanloom/model/map/map_geometry.hpp"
#include "scanloom/model/scale.hpp"
#include "scanloom/render/timeline.hpp"

namespace scanloom {

/// A view with everything that the options say about where and when to look at it.
struct RenderShot {
  std::unique_ptr<View> view;
  /// In the view's pixels.
  Rect area;
  Scale scale;
  std::optional<Rgba> background;
  /// Set for `--show-grid`. It points into `view`.
  const MapGeometry* grid = nullptr;
  /// One for each frame of the output.
  std::vector<Moment> moments;
  /// As Sprite::plays.
  int plays = 0;

  [[nodiscard]] Size frame_size() const { return scaled_size(area.size(), scale); }
  [[nodiscard]] bool fits_a_gif() const;
  /// One frame as it is written. The shot outlives the result.
  [[nodiscard]] std::unique_ptr<RowSource> frame_rows(const Moment& moment) const;
};

/// What lies under the pixels that are set in `changed`, where the frames of `moments` are side by side. Most
/// pixels first, counted in the output's pixels.
std::vector<Cause> causes_side_by_side(const RenderShot& shot, std::span<const Moment> moments,
                                       const Grid<uint8_t>& changed);

}  // namespace scanloom
