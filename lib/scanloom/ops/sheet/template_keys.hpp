#pragma once

// Chooses a new template's key colours: the customary magenta, white, blue, green and cyan where the art
// leaves them free.

#include <array>

#include "scanloom/model/sheet/template_reading.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

struct TemplateColors {
  /// In the order of TemplateKey. All differ, and no visible pixel of the art has one.
  std::array<Rgba, template_keys> keys;
  /// The art's palette with the keys in it, when all tiles are indexed on one that has room for them.
  std::optional<Palette> palette = {};
  /// The keys' places in `palette`.
  std::array<uint8_t, template_keys> indices = {};
};

TemplateColors choose_template_colors(const std::vector<Frame>& tiles);

}  // namespace scanloom
