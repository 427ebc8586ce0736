#pragma once

// One layer of a map as draw items, in the pixels of the map's picture.

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "scanloom/model/map/map_geometry.hpp"
#include "scanloom/render/map/map_art.hpp"

namespace scanloom {

class DrawnLayer {
 public:
  /// The layer and the frame outlive it.
  DrawnLayer(const ResolvedLayer& flat, const MapGeometry& map_geometry);
  virtual ~DrawnLayer() = default;

  /// Appends the items that touch `area` at `time`, from the bottom up.
  virtual void add_items(Rect area, int64_t time, std::vector<DrawItem>& items) const = 0;
  /// Holds all that it draws.
  [[nodiscard]] virtual Rect reach() const = 0;
  /// Whether it is known to fill `area` with opaque pixels at all times.
  [[nodiscard]] virtual bool covers(Rect /*area*/) const { return false; }
  [[nodiscard]] virtual bool mixes_colors() const { return opacity_ < 1 || tint_ != no_tint; }

 protected:
  [[nodiscard]] const MapGeometry& frame() const { return frame_; }
  [[nodiscard]] bool fades() const { return opacity_ < 1 || tint_.a < 255; }
  /// Gives an item the layer's label, tint and opacity, the last times `own_opacity`.
  void apply_layer_style(DrawItem& item, double own_opacity = 1) const;
  /// Empty for an object with neither a name nor a type.
  std::string_view label_of(const MapObject& object);
  /// Appends the item if it touches `area`, and on a wrapped map each of its repeats that does.
  void add_repeats(DrawItem item, Rect area, std::vector<DrawItem>& items) const;

 private:
  const MapGeometry& frame_;
  std::string label_;
  std::set<std::string> object_labels_;
  double opacity_;
  Rgba tint_;
};

std::unique_ptr<DrawnLayer> drawn_tile_layer(const ResolvedLayer& flat, const MapGeometry& frame,
                                             RenderOrder order, MapArt& art);
/// `by_feet` sorts the objects by their y on the screen, which on a diamond map is not Tiled's order.
std::unique_ptr<DrawnLayer> drawn_object_layer(const ResolvedLayer& flat, const MapGeometry& frame,
                                               bool by_feet, MapArt& art);
std::unique_ptr<DrawnLayer> drawn_image_layer(const ResolvedLayer& flat, const MapGeometry& frame,
                                              MapArt& art);

/// The tiles of a layer from LDtk.
std::unique_ptr<DrawnLayer> drawn_loose_tiles(const ResolvedLayer& flat, const MapGeometry& frame,
                                              MapArt& art);
/// The cells of an IntGrid that have no tile, in their values' colours.
std::unique_ptr<DrawnLayer> drawn_cell_values(const ResolvedLayer& flat, const MapGeometry& frame,
                                              MapArt& art);
/// The objects that are no tiles, as outlines.
std::unique_ptr<DrawnLayer> drawn_shapes(const ResolvedLayer& flat, const MapGeometry& frame, MapArt& art);

/// Appends items like `model`, whose texture is one of MapTextures::solid, that fill `area`.
void add_fill(DrawItem model, Rect area, std::vector<DrawItem>& items);

}  // namespace scanloom
