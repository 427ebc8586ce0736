#include "scanloom/formats/image/aseprite/aseprite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/aseprite/aseprite_cels.hpp"
#include "scanloom/formats/image/aseprite/aseprite_layers.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sheet/slices.hpp"

namespace scanloom {
namespace {

/// Indices replace those of an indexed canvas, unless they are transparent. Anything blends into an RGBA one.
void draw_ase_image(const Image& image, Point corner, AseInk ink, Image& canvas) {
  const Rect area = intersect(Rect::at(corner, image.size()), Rect::of(canvas.size()));
  std::vector<Rgba> colors(area.w);
  for (int y = area.y; y < area.bottom(); ++y) {
    const ByteView pixels =
        image.row(y - corner.y).subspan((area.x - corner.x) * image.layout().pixel_bytes());
    pixels_to_rgba(image.layout(), pixels, colors);
    uint8_t* out = &canvas.row(y)[area.x * canvas.layout().pixel_bytes()];
    for (int x = 0; x < area.w; ++x) {
      // A clear pixel that has a colour hands it on where nothing is below.
      if (image.indexed() ? colors[x].a == 0 : colors[x].packed() == 0) continue;
      if (canvas.indexed()) {
        out[x] = pixels[x];
      } else {
        Rgba& below = reinterpret_cast<Rgba*>(out)[x];
        below = ase_blend(below, colors[x], ink);
      }
    }
  }
}

/// Flattens frames.
class AsePainter {
 public:
  AsePainter(const AseDocument& document, Diagnostics& warnings)
      : document_(document), warnings_(warnings), cels_(document) {}

  Sprite paint(ShownLayers shown) {
    shown_ = std::move(shown);
    const bool indexed = stays_indexed();
    Sprite sprite{.frames = {}, .tags = document_.tags, .slices = document_.slices};
    for (const AseFrame& frame : document_.frames) {
      Image canvas({document_.size, indexed ? PixelKind::indexed : PixelKind::rgba});
      if (indexed) {
        canvas.palette() = palette_of(frame, any_shown(&AseLayer::background));
        std::ranges::fill(canvas.bytes(), document_.transparent_index);
      }
      paint_group(frame, std::nullopt, canvas);
      sprite.frames.push_back({is_grey() ? grey_of(canvas) : std::move(canvas), frame.duration});
    }
    anchor_on_slice_pivot(sprite);
    return sprite;
  }

 private:
  [[nodiscard]] bool is_grey() const { return document_.kind == PixelKind::grey_alpha; }

  static Image grey_of(const Image& rgba) {
    Image grey({rgba.size(), PixelKind::grey_alpha});
    // Of R, G, B, A, the odd bytes are a grey level and its alpha.
    for (size_t i = 0; i < grey.bytes().size(); ++i) grey.bytes()[i] = rgba.bytes()[2 * i + 1];
    return grey;
  }

  template <typename Test>
  [[nodiscard]] bool any_shown(Test test) const {
    for (size_t at = 0; at < shown_.size(); ++at) {
      if (shown_[at] && std::invoke(test, document_.layers[at])) return true;
    }
    return false;
  }

  /// Whether every frame can be made by copying indices.
  [[nodiscard]] bool stays_indexed() const {
    if (document_.kind != PixelKind::indexed ||
        any_shown([](const AseLayer& layer) { return layer.opacity != 255; }))
      return false;
    const bool blends = any_shown([](const AseLayer& layer) { return layer.blend != AseBlend::normal; });
    return std::ranges::all_of(document_.frames, [&](const AseFrame& frame) {
      int drawn = 0;
      for (const auto& [layer, cel] : frame.cels) {
        if (!shown_[layer]) continue;
        if (cel.opacity != 255) return false;
        ++drawn;
      }
      return drawn < 2 || (!blends && std::ranges::all_of(frame.palette.colors,
                                                          [](Rgba color) { return color.a % 255 == 0; }));
    });
  }

  /// On a background, the transparent index is a colour like any other.
  [[nodiscard]] Palette palette_of(const AseFrame& frame, bool background) const {
    Palette palette = frame.palette;
    palette.colors.resize(std::max(palette.size(), document_.transparent_index + 1));
    if (!background) palette.colors[document_.transparent_index].a = 0;
    return palette;
  }

  /// The layers that are drawn straight onto a group, or onto the sprite, bottom first. A z-index moves a cel
  /// past hidden layers too: its siblings where groups are composed, and else all layers and groups.
  [[nodiscard]] std::vector<size_t> drawing_order(const AseFrame& frame, std::optional<size_t> group) const {
    std::vector<std::tuple<bool, int, int, size_t>> places;
    int position = 0;
    for (size_t at = group ? *group + 1 : 0; at < shown_.size() && document_.layers[at].parent >= group;
         ++at) {
      const AseLayer& layer = document_.layers[at];
      if (document_.composes_groups && layer.parent != group) continue;
      ++position;
      const auto cel = frame.cels.find(at);
      if (!shown_[at] || (layer.group ? !document_.composes_groups : cel == frame.cels.end())) continue;
      const int z_index = layer.group ? 0 : cel->second.z_index;
      places.emplace_back(!layer.background, position + z_index, z_index, at);
    }
    std::ranges::sort(places);
    std::vector<size_t> order(places.size());
    std::ranges::transform(places, order.begin(), [](const auto& place) { return std::get<3>(place); });
    return order;
  }

  [[nodiscard]] AseInk ink_of(const AseLayer& layer, int cel_opacity) const {
    if (layer.blend > AseBlend::divide) {
      throw unsupported(fmt::format("blend mode {}", static_cast<int>(layer.blend)),
                        "merge the layer down, or hide it")
          .at(fmt::format("layer \"{}\"", layer.name));
    }
    return {is_grey() ? ase_grey_blend(layer.blend) : layer.blend, ase_scaled(cel_opacity, layer.opacity),
            !document_.saved_recently};
  }

  void paint_group(const AseFrame& frame, std::optional<size_t> group, Image& canvas) {
    for (const size_t at : drawing_order(frame, group)) {
      const AseLayer& layer = document_.layers[at];
      if (!layer.group) {
        paint_cel(frame, at, ink_of(layer, frame.cels.at(at).opacity), canvas);
      } else if (canvas.indexed()) {
        paint_group(frame, at, canvas);
      } else {
        Image flattened(canvas.layout());
        paint_group(frame, at, flattened);
        draw_ase_image(flattened, {}, ink_of(layer, 255), canvas);
      }
    }
  }

  void paint_cel(const AseFrame& frame, size_t at, AseInk ink, Image& canvas) {
    const AseLayer& layer = document_.layers[at];
    const auto place = [&] {
      return fmt::format("frame {}, layer \"{}\"", &frame - document_.frames.data(), layer.name);
    };
    const auto warn = [&](const std::string& fault) {
      if (warned_.insert(at).second)
        warnings_.warn(fmt::format("{}: {}, so it draws nothing", place(), fault));
    };
    try {
      std::optional<AseCelPixels> pixels = cels_.decode(frame.cels.at(at), layer);
      if (!pixels) return;
      if (pixels->lost_tile)
        warn(fmt::format("tile {} is past the end of a tileset of {}", *pixels->lost_tile,
                         document_.tilesets.at(layer.tileset).count));
      if (const std::optional<int> lost = clear_lost_indices(frame, pixels->image))
        warn(fmt::format("index {} is past the end of a palette of {}", *lost, frame.palette.size()));
      if (pixels->image.indexed()) pixels->image.palette() = palette_of(frame, layer.background);
      draw_ase_image(pixels->image, pixels->corner, ink, canvas);
    } catch (const Error& error) {
      throw error.at(place());
    }
  }

  /// Makes the indices that the palette lacks transparent, and returns the first.
  [[nodiscard]] std::optional<int> clear_lost_indices(const AseFrame& frame, Image& cel) const {
    std::optional<int> first;
    if (!cel.indexed()) return first;
    for (uint8_t& index : cel.bytes()) {
      if (index < frame.palette.size() || index == document_.transparent_index) continue;
      first = first.value_or(index);
      index = document_.transparent_index;
    }
    return first;
  }

  const AseDocument& document_;
  Diagnostics& warnings_;
  AseCelDecoder cels_;
  ShownLayers shown_;
  /// A layer gets one warning, however many frames have the fault.
  std::set<size_t> warned_;
};

}  // namespace

bool is_aseprite(ByteView file) {
  return file.size() >= 6 && ByteReader(file.subspan(4)).u16() == 0xA5E0;
}

Sprite decode_aseprite(ByteView file, Diagnostics& warnings, const LayerChoice& choice) {
  const AseDocument document = read_aseprite_document(file);
  return AsePainter(document, warnings).paint(shown_ase_layers(document, choice));
}

std::vector<SpritePart> decode_aseprite_layers(ByteView file, Diagnostics& warnings,
                                               const LayerChoice& choice) {
  const AseDocument document = read_aseprite_document(file);
  const ShownLayers shown = shown_ase_layers(document, choice);
  std::vector<size_t> layers;
  std::multiset<std::string_view> names;
  for (size_t at = 0; at < shown.size(); ++at) {
    if (document.layers[at].group) continue;
    names.insert(document.layers[at].name);
    if (shown[at]) layers.push_back(at);
  }
  if (layers.empty()) throw Error("no layer is visible").hint("name one with --layer");
  const int64_t frames = std::ssize(layers) * std::ssize(document.frames);
  limits::check(frames, limits::frames, "frames in all layers");
  limits::check(frames * document.size.area(), limits::image_pixels, "pixels in all layers");
  AsePainter painter(document, warnings);
  std::vector<SpritePart> parts;
  for (const size_t at : layers) {
    const std::string& name = document.layers[at].name;
    parts.push_back({names.count(name) > 1 ? ase_layer_path(document, at) : name,
                     painter.paint(one_ase_layer(document, at))});
  }
  return parts;
}

std::vector<LayerSummary> list_aseprite_layers(ByteView file) {
  const AseDocument document = read_aseprite_document(file);
  std::vector<LayerSummary> layers;
  for (const AseLayer& layer : document.layers) {
    layers.push_back({layer.name, ase_layer_path(document, layers.size()),
                      layer.group       ? "group"
                      : layer.reference ? "reference"
                                        : "pixels",
                      layer.visible && (!layer.parent || layers[*layer.parent].visible)});
  }
  return layers;
}

}  // namespace scanloom
