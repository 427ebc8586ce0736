#pragma once

// Which of an Aseprite file's layers are drawn.

#include <string>
#include <vector>

#include "scanloom/formats/image/aseprite/aseprite.hpp"
#include "scanloom/formats/image/aseprite/aseprite_document.hpp"

namespace scanloom {

/// By position among the layers. A layer is only ever shown together with its groups.
using ShownLayers = std::vector<bool>;

/// `body/head` for the layer `head` in the group `body`.
std::string ase_layer_path(const AseDocument& document, size_t layer);

/// A name that the document lacks is an Error.
ShownLayers shown_ase_layers(const AseDocument& document, const LayerChoice& choice);

/// One layer, and the groups around it.
ShownLayers one_ase_layer(const AseDocument& document, size_t layer);

}  // namespace scanloom
