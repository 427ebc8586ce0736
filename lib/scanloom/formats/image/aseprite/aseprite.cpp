#include "scanloom/formats/image/aseprite/aseprite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/aseprite/aseprite_cel.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// a * b / 255, rounded.
int ase_scaled(int a, int b) {
  return (a * b + 127) / 255;
}

/// Aseprite's normal blend, which rounds towards the colour below.
Rgba ase_over(Rgba below, Rgba above, int opacity) {
  const int alpha = ase_scaled(above.a, opacity);
  if (below.a == 0) return above.with_alpha(alpha);
  const int total = alpha + below.a - ase_scaled(alpha, below.a);
  const auto mix = [&](int from, int to) { return static_cast<uint8_t>(from + (to - from) * alpha / total); };
  return {mix(below.r, above.r), mix(below.g, above.g), mix(below.b, above.b), static_cast<uint8_t>(total)};
}

/// Indices replace those of an indexed canvas, unless they are transparent. Anything blends into an RGBA one.
void draw_ase_image(const Image& image, Point corner, int opacity, Image& canvas) {
  const Rect area = intersect(Rect::at(corner, image.size()), Rect::of(canvas.size()));
  std::vector<Rgba> colors(area.w);
  for (int y = area.y; y < area.bottom(); ++y) {
    const ByteView pixels =
        image.row(y - corner.y).subspan((area.x - corner.x) * image.layout().pixel_bytes());
    pixels_to_rgba(image.layout(), pixels, colors);
    uint8_t* out = &canvas.row(y)[area.x * canvas.layout().pixel_bytes()];
    for (int x = 0; x < area.w; ++x) {
      if (colors[x].a == 0) continue;
      if (canvas.indexed()) {
        out[x] = pixels[x];
      } else {
        Rgba& below = reinterpret_cast<Rgba*>(out)[x];
        below = ase_over(below, colors[x], opacity);
      }
    }
  }
}

void check_ase_blend_mode(const AseLayer& layer) {
  constexpr std::array<std::string_view, 19> names{
      "Normal",     "Multiply",   "Screen",     "Overlay",    "Darken",    "Lighten", "Color Dodge",
      "Color Burn", "Hard Light", "Soft Light", "Difference", "Exclusion", "Hue",     "Saturation",
      "Color",      "Luminosity", "Addition",   "Subtract",   "Divide"};
  if (!layer.shown || layer.blend_mode == 0) return;
  throw unsupported(
      fmt::format("the blend mode {}",
                  layer.blend_mode < std::ssize(names) ? names[layer.blend_mode] : "of a later version"),
      "merge the layer down, or hide it")
      .at(fmt::format("layer \"{}\"", layer.name));
}

/// Whether every frame can be made by copying indices.
bool ase_stays_indexed(const AseDocument& document) {
  const auto is_faded = [](const AseLayer& layer) { return layer.shown && layer.opacity != 255; };
  if (document.kind != PixelKind::indexed || std::ranges::any_of(document.layers, is_faded)) return false;
  return std::ranges::all_of(document.frames, [&](const AseFrame& frame) {
    int shown = 0;
    for (const auto& [layer, cel] : frame.cels) {
      if (!document.layers[layer].shown) continue;
      if (cel.opacity != 255) return false;
      ++shown;
    }
    return shown < 2 ||
           std::ranges::all_of(frame.palette.colors, [](Rgba color) { return color.a % 255 == 0; });
  });
}

/// Flattens frames.
class AsePainter {
 public:
  explicit AsePainter(const AseDocument& document)
      : document_(document), cels_(document), indexed_(ase_stays_indexed(document)) {}

  Image paint(const AseFrame& frame) {
    Image canvas({document_.size, indexed_ ? PixelKind::indexed : PixelKind::rgba});
    if (indexed_) {
      const auto is_backdrop = [](const AseLayer& layer) { return layer.shown && layer.background; };
      canvas.palette() = palette_of(frame, std::ranges::any_of(document_.layers, is_backdrop));
      std::ranges::fill(canvas.bytes(), document_.transparent_index);
    }
    paint_layers(frame, 0, document_.layers.size(), canvas);
    return canvas;
  }

 private:
  /// A cel, or a translucent group, whose children are the layers up to `end`.
  struct Step {
    size_t layer = 0;
    size_t end = 0;
    int z_index = 0;
  };

  /// On a background, the transparent index is a colour like any other.
  [[nodiscard]] Palette palette_of(const AseFrame& frame, bool background) const {
    Palette palette = frame.palette;
    palette.colors.resize(std::max(palette.size(), document_.transparent_index + 1));
    if (!background) palette.colors[document_.transparent_index].a = 0;
    return palette;
  }

  [[nodiscard]] std::vector<Step> steps_of(const AseFrame& frame, size_t first, size_t end) const {
    const std::vector<AseLayer>& layers = document_.layers;
    std::vector<Step> steps;
    for (size_t at = first, next = 0; at < end; at = next) {
      next = at + 1;
      if (!layers[at].shown) continue;
      if (layers[at].group && layers[at].opacity != 255) {
        while (next < end && layers[next].level > layers[at].level) ++next;
        steps.push_back({at, next});
      } else if (const auto cel = frame.cels.find(at); cel != frame.cels.end() && !layers[at].group) {
        steps.push_back({at, next, cel->second.z_index});
      }
    }
    std::ranges::sort(steps, {}, [](Step step) {
      return std::pair(static_cast<int64_t>(step.layer) + step.z_index, step.z_index);
    });
    return steps;
  }

  void paint_layers(const AseFrame& frame, size_t first, size_t end, Image& canvas) {
    for (const Step step : steps_of(frame, first, end)) {
      const AseLayer& layer = document_.layers[step.layer];
      if (layer.group) {
        Image group(canvas.layout());
        paint_layers(frame, step.layer + 1, step.end, group);
        draw_ase_image(group, {}, layer.opacity, canvas);
      } else {
        paint_cel(frame, frame.cels.at(step.layer), layer, canvas);
      }
    }
  }

  void paint_cel(const AseFrame& frame, const AseCel& cel, const AseLayer& layer, Image& canvas) try {
    std::optional<AseCelPixels> pixels = cels_.decode(cel, layer);
    if (!pixels) return;
    if (pixels->image.indexed()) pixels->image.palette() = palette_of(frame, layer.background);
    check_indices(pixels->image);
    draw_ase_image(pixels->image, pixels->corner, ase_scaled(cel.opacity, layer.opacity), canvas);
  } catch (const Error& error) {
    throw error.at(fmt::format("frame {}, layer \"{}\"", &frame - document_.frames.data(), layer.name));
  }

  const AseDocument& document_;
  AseCelDecoder cels_;
  bool indexed_;
};

Image ase_grey_of(const Image& rgba) {
  Image grey({rgba.size(), PixelKind::grey_alpha});
  // Of R, G, B, A, the odd bytes are a grey level and its alpha.
  for (size_t i = 0; i < grey.bytes().size(); ++i) grey.bytes()[i] = rgba.bytes()[2 * i + 1];
  return grey;
}

}  // namespace

bool is_aseprite(ByteView file) {
  return file.size() >= 6 && ByteReader(file.subspan(4)).u16() == 0xA5E0;
}

Sprite decode_aseprite(ByteView file) {
  const AseDocument document = read_aseprite_document(file);
  std::ranges::for_each(document.layers, check_ase_blend_mode);
  AsePainter painter(document);
  Sprite sprite{{}, document.tags};
  for (const AseFrame& frame : document.frames) {
    Image image = painter.paint(frame);
    if (document.kind == PixelKind::grey_alpha) image = ase_grey_of(image);
    sprite.frames.push_back({std::move(image), frame.duration, frame.pivot});
  }
  return sprite;
}

}  // namespace scanloom
