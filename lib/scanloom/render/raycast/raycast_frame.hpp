#pragma once

#include <vector>

#include "scanloom/render/raycast/raycast_geometry.hpp"
#include "scanloom/render/raycast/raycast_strip.hpp"

namespace scanloom {

/// A scene with its art: `clips` are those of RaycastScene::clips in 8-bit RGBA, and every wall has one.
struct RaycastWorld {
  RaycastScene scene;
  std::vector<Clip> clips;
};

/// Brings the loaded clips of a scene into that form.
RaycastWorld raycast_world(RaycastScene scene, std::vector<Clip> clips);

/// A raycast scene at one instant, with every ray cast and every sprite placed. The world outlives it.
struct RaycastFrame {
  struct Column {
    WallHit hit;
    TextureStrip strip;
  };
  struct Placed {
    /// Among the scene's sprites.
    size_t position = 0;
    BillboardPlace place;
    const ClipFrame* art = nullptr;
    int light = full_light;
  };

  RaycastFrame(const RaycastWorld& raycast_world, int64_t instant);

  /// Whether `sprite` is nearer than the wall of column `x`.
  [[nodiscard]] bool passes_depth_test(const BillboardPlace& sprite, int x) const {
    return sprite.depth < columns[x].hit.depth;
  }
  [[nodiscard]] bool is_floor_row(int y) const { return 2 * y + 1 >= world.scene.size.h; }
  /// Draws the screen's part of an RGB or RGBA band whose top-left is at `corner`.
  void paint(Image& band, Point corner) const;

  const RaycastWorld& world;
  RaycastEye eye;
  /// The depth buffer, from the left.
  std::vector<Column> columns;
  /// Those that were not dropped, from far to near.
  std::vector<Placed> sprites;
};

/// The texture column that screen column `x` of a sprite shows, counted from the sprite's unclipped edge.
TextureStrip billboard_strip(const RaycastFrame::Placed& sprite, int x);

}  // namespace scanloom
