#pragma once

// The rules that make a picture a map of blocks. One block is one unit wide, x and y run as in the picture,
// and z is up. Users store what these rules give, so they never change: see docs/formats/heightmap.md.

#include <string>
#include <vector>

#include "scanloom/model/color.hpp"
#include "scanloom/model/geometry.hpp"
#include "scanloom/model/vector3.hpp"

namespace scanloom {

constexpr int default_heightmap_side = 2999;
constexpr int default_cube_count = 10;
constexpr double most_height_scale = 1000;

/// What makes two heightmaps the same: their pixels.
struct HeightmapIdentity {
  Size size;
  uint32_t crc = 0;
  /// 32 hex digits, which tell apart pictures with one CRC.
  std::string hash;

  bool operator==(const HeightmapIdentity&) const = default;
};

/// The greatest block height in each row and in each column.
struct HeightmapPeaks {
  std::vector<uint8_t> rows;
  std::vector<uint8_t> columns;
};

/// How a heightmap is looked at.
struct HeightmapViewing {
  /// Units of z for each level of height.
  double height_scale = 0.1;
  /// Vertical, in degrees.
  double fov = 60;
  /// The screen's width over its height.
  double aspect = 4.0 / 3;

  bool operator==(const HeightmapViewing&) const = default;
};

/// `color` is 0,0,0,0 where the pixel is fully transparent.
constexpr uint8_t block_height(Rgba color) {
  const int most = std::max(std::max(color.r, color.g), color.b);
  const int least = std::min(std::min(color.r, color.g), color.b);
  return static_cast<uint8_t>((most + least) / 2);
}

constexpr Point start_cell(Size heightmap) {
  return {(heightmap.w - 1) / 2, heightmap.h - 1};
}

/// Throws unless the picture has more than 10 pixels and no side over `max_side`.
void check_heightmap_size(Size heightmap, int max_side);

/// Throws unless the heightmap has that many cells besides the start.
void check_cube_count(Size heightmap, int count);

/// Distinct cells, none the start. A longer list begins with the shorter one. Too many is an Error.
std::vector<Point> place_cubes(Size heightmap, uint32_t crc, int count);

/// The lowest point above the centre from which a camera that looks straight down sees every block.
Vector3 intro_camera(const HeightmapPeaks& peaks, const HeightmapViewing& viewing);

/// Eight lower-case hex digits.
std::string crc_text(uint32_t crc);

}  // namespace scanloom
