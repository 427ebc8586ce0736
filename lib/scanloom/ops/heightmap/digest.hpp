#pragma once

// A map's identity, from its RGBA8 rows with every fully transparent pixel 0,0,0,0. SIZE is the width, then
// the height, as little-endian 32-bit numbers.
//   crc   zlib's CRC-32 of SIZE, then the rows from the top
//   hash  XXH3-128 of SIZE, then of each row's own XXH3-128 as its high, then its low little-endian half

#include <span>
#include <vector>

#include "scanloom/base/hash.hpp"
#include "scanloom/model/heightmap/heightmap.hpp"

namespace scanloom {

/// Takes a map's rows in any order, from any thread.
class HeightmapDigest {
 public:
  explicit HeightmapDigest(Size size) : size_(size), rows_(size.h) {}

  void add_row(int y, std::span<const Rgba> colors);
  /// Once every row has been added.
  [[nodiscard]] HeightmapIdentity identity() const;

 private:
  struct Row {
    uint32_t crc = 0;
    Hash hash;
  };

  Size size_;
  std::vector<Row> rows_;
};

}  // namespace scanloom
