#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scanloom/commands/render/render_subject.hpp"
#include "scanloom/ops/scale.hpp"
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

  [[nodiscard]] Size frame_size() const { return scaled_size(area.size(), scale); }
  [[nodiscard]] bool fits_a_gif() const;
  /// One frame as it is written. The shot outlives the result.
  [[nodiscard]] std::unique_ptr<RowSource> frame_rows(const Moment& moment) const;
};

RenderShot set_up_shot(Loader& loader, const RenderSubject& subject, const RenderOptions& options);

/// Where frame `position` of a `--series` goes.
std::string series_frame_path(const RenderSubject& subject, size_t position);

}  // namespace scanloom
