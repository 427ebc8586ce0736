#pragma once

#include <map>

#include "scanloom/formats/image/aseprite/aseprite_document.hpp"

namespace scanloom {

/// A cel's pixels, in the document's kind and with no palette.
struct AseCelPixels {
  Image image;
  Point corner;
  /// The first tile that the cel shows and its tileset lacks. Such cells are empty.
  std::optional<uint32_t> lost_tile = {};
};

/// Inflates cels, and lays out the tiles of tilemaps.
class AseCelDecoder {
 public:
  explicit AseCelDecoder(const AseDocument& document) : document_(document) {}

  /// Nothing when the cel lies outside the canvas.
  std::optional<AseCelPixels> decode(const AseCel& cel, const AseLayer& layer);

 private:
  const Image& tiles_of(uint32_t tileset);
  std::optional<AseCelPixels> decode_tilemap(const AseCel& cel, const AseLayer& layer);

  const AseDocument& document_;
  std::map<uint32_t, Image> tiles_;
};

}  // namespace scanloom
