#pragma once

#include <optional>
#include <vector>

#include "scanloom/model/rows.hpp"
#include "scanloom/model/sheet/atlas.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/sheet/pack.hpp"

namespace scanloom {

struct AtlasRules {
  PackRules packing = {};
  bool trim = false;
  /// How many times each frame's edge pixels are repeated around it.
  int extrude = 0;
  /// Either one goes before the frames' own anchors.
  std::optional<Point> anchor = {};
  std::optional<Pivot> pivot = {};
  /// No frame has an anchor.
  bool unanchored = false;
  /// In milliseconds, for frames that have none.
  int duration = 100;
};

struct AtlasSheet {
  /// Drawn band by band from the sprite, which must outlive it.
  std::unique_ptr<RowSource> rows;
  /// Without its paths.
  AtlasPage page;
};

/// Packs named frames that unify_frame_pixels has been over. Pages take them in order, and break between
/// animations where that keeps one whole. Each animation is listed on the page of its first frame.
std::vector<AtlasSheet> pack_atlas(const Sprite& sprite, const AtlasRules& rules);

/// The names of the animations that have frames on a page other than their own.
std::vector<std::string> animations_across_pages(const std::vector<AtlasSheet>& sheets);

}  // namespace scanloom
