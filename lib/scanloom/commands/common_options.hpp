#pragma once

// The options that several commands share.

#include <optional>

#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/map/map_formats.hpp"
#include "scanloom/jobs/options.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/map/map_geometry.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/nearest_entry.hpp"

namespace scanloom {

/// `--pal-bits 6|8`
void declare_pal_bits(Options& options, int& target);
/// `--reserve 0,240-255`
void declare_reserve(Options& options, SlotSet& target);
/// `--transparent INDEX|COLOR`
void declare_transparent(Options& options, std::optional<ColorKey>& target);

/// Declares `--palette` and `--pal-bits` for a command that needs a palette only to read SPR files.
void declare_spr_palette(Options& options, ImageReadOptions& target,
                         std::string_view help = "The palette of SPR files (default: the .pal beside them)");
/// The same as `--source-palette`, for a command where a palette is more than that.
void declare_source_palette(Options& options, ImageReadOptions& target, std::string_view help);

/// Declares `--compression fast|small|smallest`, which every command that writes PNG has.
inline void declare_compression(Options& options, Compression& target) {
  options.choice(
      "compression", target, {"fast", "small", "smallest"},
      "Write PNG quickly (the default), small, or smallest, which may store truecolour as indices");
}

inline void declare_layer_data(Options& options, MapWriteOptions& target) {
  options.choice("layer-data", target.layer_data, {"array", "zlib"},
                 "Store cells as plain numbers (the default in .tmj), or compressed (the default in .tmx)");
}

inline void declare_embed_tilesets(Options& options, bool& target) {
  options.flag("embed-tilesets", target, "Copy Tiled's tilesets into the map, as Phaser needs");
}

inline void declare_level(Options& options, std::string& target) {
  options.text("level", "NAME", target,
               "Only this level or world of an LDtk project, or this map of a Tiled world");
}

/// `--crop-edges` and `--wrap`, which move a map's pixels alike in `render` and `locate`.
inline void declare_map_edges(Options& options, MapEdges& edges) {
  options.flag("crop-edges", edges.crop, "Of a staggered or hexagonal map: cut off the teeth at its border");
  options.add_choice("wrap", {"x"}, "Of a map: join its right edge to its left, as on a cylinder",
                     [&edges](size_t /*axis*/) { edges.wrap_x = true; });
}

/// `--anchor X,Y|center|bottom`, which gives every frame an anchor in place of its own.
struct AnchorOption {
  enum class Kind { own, pixel, center, bottom, none };

  Kind kind = Kind::own;
  Point pixel = {};

  /// With `may_be_none` it also takes `none`.
  void declare(Options& options, bool may_be_none = false);
  /// In pixels, for a frame of this size; nothing when it keeps its own. `bottom` is just below the last row.
  [[nodiscard]] std::optional<Point> for_size(Size size) const;
};

}  // namespace scanloom
