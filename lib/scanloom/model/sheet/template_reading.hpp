#pragma once

#include <string>
#include <vector>

#include "scanloom/model/sheet/tile_sheet.hpp"

namespace scanloom {

/// The five key colours, in the order of their pixels down a template's last column.
enum class TemplateKey { transparent, frame, outer_anchor, extent, inner_anchor };
constexpr int template_keys = 5;

struct TemplateFault {
  /// The pixels to look at; the message is about the first.
  std::vector<Point> pixels;
  /// Such as "tile 3, pixel (40,0)".
  std::string place;
  std::string message;
  std::string hint;
};

/// What a template's pixels say, as far as they could be read.
struct TemplateReading {
  /// Without its `image`.
  TileSheet sheet;
  /// The inside of each tile's cell.
  std::vector<Rect> cells;
  std::vector<TemplateFault> warnings;
  /// What stopped the reading.
  std::optional<TemplateFault> error;
};

}  // namespace scanloom
