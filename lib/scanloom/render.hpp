#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/image.hpp"

namespace scanloom {

/// The options of `scanloom render` that make sense for one picture, by the same names.
struct RenderSettings {
  /// The instant to show, in milliseconds: `--advance-animations`.
  int time = 0;
  /// Only this part, in the picture's pixels before scaling.
  std::optional<Rect> region = {};
  double scale = 1;
  /// The palette file of SPRs. By default the scene's, or the `.pal` beside them.
  std::string palette = {};
  /// The folder that `$out/` stands for.
  std::string out = "build";
  /// The depth of a raw `.pal`: 6 or 8.
  int pal_bits = 6;
  /// Exactly the drawn pixels.
  bool fit = false;
  std::optional<Rgba> background = {};
  /// Of a map, or a scene that has one.
  std::vector<std::string> hidden_layers = {};
  std::vector<std::string> shown_layers = {};
  /// Of a sprite, atlas or tileset.
  std::optional<int> frame = {};
  std::string animation = {};
  /// Of a world or an LDtk project.
  std::string level = {};
  bool show_shapes = false;
};

/// Draws a map, a scene, a sprite, an atlas or a tileset, pixel for pixel as the command does. A fault is a
/// scanloom::Error. Warnings are appended to `warnings` when that is given.
Image render(const std::string& path, const RenderSettings& settings = {},
             std::vector<std::string>* warnings = nullptr);

}  // namespace scanloom
