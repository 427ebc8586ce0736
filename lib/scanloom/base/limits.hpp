#pragma once

// Every limit on input. docs/limits.md lists them for users.

#include <cstdint>
#include <string_view>

namespace scanloom::limits {

constexpr int64_t file_bytes = int64_t{1} << 30;
constexpr int64_t json_bytes = int64_t{1} << 28;
constexpr int64_t palette_text_bytes = 1 << 20;
/// Of JSON values, XML elements, layer groups, and files that refer to files.
constexpr int nesting = 128;

constexpr int image_side = 1 << 20;
/// Of one picture held in memory, and of all the frames of one file together.
constexpr int64_t image_pixels = int64_t{1} << 28;
/// Of a rendered picture, which is streamed and never held whole.
constexpr int64_t rendered_pixels = int64_t{1} << 34;
constexpr int frames = 65535;
constexpr int gif_side = 65535;
constexpr int spr_side = 255;
constexpr int palette_colors = 256;
/// Each scan of a progressive file costs a pass over the picture. Encoders write about ten.
constexpr int jpeg_scans = 256;
constexpr int atlas_side = 1 << 14;
/// Of padding, and of extrusion.
constexpr int atlas_margin = 256;

/// Of one layer, and of a level.
constexpr int64_t map_cells = int64_t{1} << 26;
/// Of all the layers of a map together.
constexpr int64_t map_total_cells = int64_t{1} << 28;
constexpr int64_t layer_bytes = map_cells * 4;
constexpr int tile_side = 1 << 14;
constexpr int tileset_tiles = 1 << 20;
/// Of a Tiled world, and the levels of an LDtk project.
constexpr int world_maps = 1 << 16;
/// That LDtk's rules lay on one layer.
constexpr int rule_tiles = 1 << 24;
/// Of a Tiled world's pattern.
constexpr int pattern_bytes = 256;
/// Of matching it to one name.
constexpr int pattern_steps = 2'000'000;
/// Of any position, offset or anchor, either way from 0, so that sums of a few fit an int.
constexpr int coordinate = 1 << 26;

constexpr int terrains = 64;
constexpr int terrain_variants = 16;
constexpr int terrain_frames = 64;
/// Of legend entries, of tilesets, and of the different sets of properties that one level's cells have.
constexpr int level_kinds = 4096;
/// Placed and scattered together.
constexpr int level_objects = 1 << 21;

constexpr int heightmap_cubes = 1'000'000;
constexpr int resampled_side = 1 << 14;
constexpr int64_t mesh_triangles = 4'000'000;

/// Throws "`found` `what` is over the limit of `limit`" when it is.
void check(int64_t found, int64_t limit, std::string_view what);

/// Throws unless a picture of this size has pixels and is within `image_side` and `most_pixels`.
void check_image_size(int64_t width, int64_t height, int64_t most_pixels = image_pixels);

}  // namespace scanloom::limits
