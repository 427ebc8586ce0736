#pragma once

#include <string>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/sheet/sprite_part.hpp"

namespace scanloom {

/// Layers and groups by name, or by a path such as `body/head`.
struct LayerChoice {
  /// In place of the visible ones. A group brings the visible layers in it.
  std::vector<std::string> only = {};
  std::vector<std::string> hidden = {};
};

struct LayerSummary {
  std::string name;
  /// With its groups, as `body/head`.
  std::string path;
  /// "pixels", "group" or "reference".
  std::string_view kind;
  /// It and all its groups are.
  bool visible = false;
};

bool is_aseprite(ByteView file);

/// Each frame's layers, flattened as Aseprite shows them, with its duration and the pivot of the first slice
/// that has one; and the tags and slices. An indexed sprite stays indexed unless something in it is blended.
Sprite decode_aseprite(ByteView file, Diagnostics& warnings, const LayerChoice& choice = {});

/// The same for each of those layers alone, bottom first. A part has its layer's name, or its path where
/// another has that name too.
std::vector<SpritePart> decode_aseprite_layers(ByteView file, Diagnostics& warnings,
                                               const LayerChoice& choice);

/// Bottom first, each group before what is in it.
std::vector<LayerSummary> list_aseprite_layers(ByteView file);

}  // namespace scanloom
