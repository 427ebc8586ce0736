#pragma once

// A flat scene with its art, and the draw items that it comes to at one instant.

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "scanloom/model/scene/flat_scene.hpp"
#include "scanloom/render/draw/draw_list.hpp"
#include "scanloom/render/map/drawn_map.hpp"

namespace scanloom {

/// What the files of a flat scene hold.
struct FlatArt {
  /// Those of FlatScene::clips.
  std::vector<Clip> clips;
  /// Null when it has none.
  std::unique_ptr<DrawnMap> map = {};
  std::optional<Palette> palette = {};
};

class FlatStage {
 public:
  /// A viewport that leaves the screen is an Error.
  FlatStage(FlatScene scene, FlatArt art);

  [[nodiscard]] const FlatScene& scene() const { return scene_; }
  [[nodiscard]] const FlatArt& art() const { return art_; }
  [[nodiscard]] Rect screen() const { return screen_; }
  [[nodiscard]] const Texture& texture_of(const ClipFrame& frame) const {
    return textures_.at(frame.image.get());
  }

  /// The world position of the view's top-left.
  [[nodiscard]] Point camera_at(int64_t time) const;
  /// Where a sprite is drawn on the screen, unclipped.
  [[nodiscard]] Rect sprite_box(size_t position, int64_t time) const;
  /// Everything but the background colour, in screen pixels. The stage outlives the result.
  [[nodiscard]] DrawList list_at(int64_t time) const;
  /// Whether the background colour is known to be hidden all over the screen.
  [[nodiscard]] bool is_covered(int64_t time) const;

 private:
  /// In the sprite's own space.
  [[nodiscard]] Point place_of(const FlatSprite& sprite, int64_t time) const;
  [[nodiscard]] DrawItem sprite_item(size_t position, int64_t time) const;
  [[nodiscard]] DrawItem texture_item(int64_t time) const;
  /// From a space's pixels to the screen's.
  [[nodiscard]] Point shift_of(SpriteSpace space, int64_t time) const;
  /// The items of the sprites in one space, in its own pixels.
  [[nodiscard]] std::vector<DrawItem> sprite_items(SpriteSpace space, int64_t time) const;

  FlatScene scene_;
  FlatArt art_;
  Rect screen_;
  Rect viewport_;
  std::map<const Image*, Texture> textures_;
  std::vector<std::string> labels_;
};

}  // namespace scanloom
