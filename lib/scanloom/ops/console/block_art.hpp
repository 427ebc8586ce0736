#pragma once

// Pictures as grids of numbered blocks. All later work is done once for each different block.

#include <string>

#include "scanloom/base/error.hpp"
#include "scanloom/base/workers.hpp"
#include "scanloom/model/grid.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/ops/console/pixel_table.hpp"

namespace scanloom {

/// In a grid, where nothing is visible.
constexpr uint32_t no_block = ~0U;

struct BlockPicture {
  std::string file;
  /// Set for one of a sprite's several frames.
  std::optional<int> frame = {};
  Size size = {};
  Grid<uint32_t> blocks = {};
};

/// One picture, with its blocks in its own kind of pixels and in no fixed order.
struct CutPicture {
  BlockPicture picture;
  ImageLayout layout;
  PixelTable blocks;
};

/// Holds only a few bands at a time. A block that hangs over the edge, by no more than it covers, repeats
/// what it covers.
CutPicture cut_into_blocks(RowSource& rows, Size block, Workers& workers);

/// The pictures that share one bank of tiles.
struct BlockArt {
  struct Place {
    uint32_t picture = 0;
    Point pixel;
  };

  /// Of one block: indexed when the pictures share a palette, and else RGBA with every clear pixel 0.
  ImageLayout layout;
  /// In the order first met by rows.
  PixelTable blocks;
  std::vector<int64_t> uses = {};
  std::vector<Place> first_use = {};
  std::vector<BlockPicture> pictures = {};

  [[nodiscard]] size_t block_area() const { return layout.size.area(); }
  [[nodiscard]] std::vector<Rgba> colors(uint32_t block) const;
  /// Where the pixel at a position in a block, by rows, is first seen.
  [[nodiscard]] Place place_of(uint32_t block, size_t position = 0) const;
  /// Such as "(8,16)" or "(8,16) of frame 2", followed by the file's name when it is not `known_file`.
  [[nodiscard]] std::string name(Place place, const std::string& known_file) const;
  /// An Error that names the file and the pixel.
  [[nodiscard]] Error error(Place place, const std::string& message) const;
};

/// A block whose alpha is all under `least_alpha` becomes no_block.
BlockArt join_cut_pictures(std::vector<CutPicture> pictures, int least_alpha);

/// Why art does not fit a console.
struct Misfit {
  Error error;
  /// The blocks to blame.
  std::vector<uint32_t> blocks = {};
};

}  // namespace scanloom
