#include "scanloom/formats/image/aseprite/aseprite_layers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// Marks every layer that has one of the names, or one of them as its path. A name that ends in `*` is any
/// that starts so, and need match none.
std::vector<bool> named_ase_layers(const AseDocument& document, const std::vector<std::string>& names) {
  std::vector<bool> named(document.layers.size());
  for (const std::string& name : names) {
    const bool open_ended = name.ends_with('*');
    const auto matches = [&](const std::string& own) {
      return open_ended ? own.starts_with(name.substr(0, name.size() - 1)) : own == name;
    };
    bool found = open_ended;
    for (size_t at = 0; at < named.size(); ++at) {
      if (matches(document.layers[at].name) || matches(ase_layer_path(document, at)))
        named[at] = found = true;
    }
    if (found) continue;
    std::vector<std::string> known;
    for (size_t at = 0; at < named.size(); ++at)
      known.push_back(name.find('/') == std::string::npos ? document.layers[at].name
                                                          : ase_layer_path(document, at));
    throw Error(fmt::format("there is no layer named \"{}\"", name))
        .hint(suggest(name, {known.begin(), known.end()}));
  }
  return named;
}

void show_ase_layer(const AseDocument& document, size_t layer, ShownLayers& shown) {
  for (std::optional<size_t> at = layer; at; at = document.layers[*at].parent) shown[*at] = true;
}

}  // namespace

std::string ase_layer_path(const AseDocument& document, size_t layer) {
  const AseLayer& own = document.layers[layer];
  return own.parent ? ase_layer_path(document, *own.parent) + "/" + own.name : own.name;
}

ShownLayers shown_ase_layers(const AseDocument& document, const LayerChoice& choice) {
  const std::vector<bool> asked = named_ase_layers(document, choice.only);
  std::vector<bool> hidden = named_ase_layers(document, choice.hidden);
  // Those that are wanted for what they hold, and not only as the groups around another.
  std::vector<bool> wanted(asked.size());
  ShownLayers shown(asked.size());
  bool draws = false;
  for (size_t at = 0; at < shown.size(); ++at) {
    const AseLayer& layer = document.layers[at];
    if (layer.reference && std::ranges::count(choice.only, layer.name) > 0) {
      throw Error(fmt::format("\"{}\" is a reference layer, which is never exported", layer.name))
          .hint("copy its picture to a plain layer");
    }
    if (layer.parent && hidden[*layer.parent]) hidden[at] = true;
    wanted[at] = asked[at] || (layer.visible && (layer.parent ? wanted[*layer.parent] : choice.only.empty()));
    if (wanted[at] && !hidden[at] && !layer.reference) {
      show_ase_layer(document, at, shown);
      draws |= !layer.group;
    }
  }
  if (!draws && !(choice.only.empty() && choice.hidden.empty()))
    throw Error("no layer is visible among those chosen").hint("`scanloom info` lists the layers");
  return shown;
}

ShownLayers one_ase_layer(const AseDocument& document, size_t layer) {
  ShownLayers shown(document.layers.size());
  show_ase_layer(document, layer, shown);
  return shown;
}

}  // namespace scanloom
