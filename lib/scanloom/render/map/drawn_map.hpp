#pragma once

#include <span>
#include <vector>

#include "scanloom/model/map/map_geometry.hpp"
#include "scanloom/render/draw/draw_item.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// A map as a view, and as the draw items that a flat scene adds its sprites to. Its pixels are those of its
/// rendered picture: bounds() starts at (0,0).
class DrawnMap : public View {
 public:
  /// Where its cells lie in the picture.
  [[nodiscard]] virtual const MapGeometry& frame() const = 0;
  /// The items that touch `area` at `time`, from the bottom up. `sprites` are sorted by their feet among the
  /// tile objects of the highest object layer that has any and draws them from back to front; with no such
  /// layer they go on top, in order.
  [[nodiscard]] virtual std::vector<DrawItem> items(Rect area, int64_t time,
                                                    std::span<const DrawItem> sprites) const = 0;
  /// Whether opaque tiles are known to fill `area` at all times.
  [[nodiscard]] virtual bool covers(Rect area) const = 0;
  /// Every texture that it draws at any time, for shared_palette.
  [[nodiscard]] virtual std::vector<const Texture*> textures() const = 0;
  /// Whether it tints or fades anything, and so cannot be drawn with indices.
  [[nodiscard]] virtual bool mixes_colors() const = 0;

  [[nodiscard]] std::unique_ptr<RowSource> draw(Rect area, int64_t time) const override;
  [[nodiscard]] std::vector<Cause> explain(const Grid<uint8_t>& changed, Point corner,
                                           int64_t time) const override;

 protected:
  /// Makes the picture indexed, if these share a palette.
  void use_indices_of(std::span<const Texture* const> all) { palette_ = shared_palette(all); }

 private:
  std::optional<Palette> palette_;
};

}  // namespace scanloom
