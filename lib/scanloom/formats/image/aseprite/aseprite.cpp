#include "scanloom/formats/image/aseprite/aseprite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/image/aseprite/aseprite_document.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// A cel's pixels, in the document's kind and with no palette.
struct AseCelPixels {
  Image image;
  Point corner;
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

Image ase_stored_image(ByteView data, bool compressed, const ImageLayout& layout) {
  const size_t size = layout.row_bytes() * layout.size.h;
  check_promised_size(layout.size, size, data.size(), compressed ? deflate_best_ratio : 1);
  return {layout, compressed ? inflate_bytes(data, DeflateWrapper::zlib, size)
                             : Bytes(data.begin(), data.begin() + size)};
}

/// The pixel of the tileset's column that a cell shows at `at`; nothing for an empty cell.
std::optional<Point> ase_tile_pixel(uint32_t cell, const AseTileMasks& masks, const AseTileset& tileset,
                                    Point at) {
  // Early tilemaps mark an empty cell with every bit; later ones use tile 0, which is blank.
  if (cell == UINT32_MAX) return std::nullopt;
  const uint32_t id = cell & masks.id;
  if (id >= tileset.count)
    throw Error(fmt::format("tile {} is past the end of a tileset of {}", id, tileset.count));
  if ((cell & masks.flip_x) != 0) at.x = tileset.tile.w - 1 - at.x;
  if ((cell & masks.flip_y) != 0) at.y = tileset.tile.h - 1 - at.y;
  if ((cell & masks.flip_diagonal) != 0) at = {at.y, at.x};
  if (!tileset.tile.contains(at)) return std::nullopt;
  return Point{at.x, static_cast<int>(id) * tileset.tile.h + at.y};
}

std::optional<AseCelPixels> AseCelDecoder::decode(const AseCel& cel, const AseLayer& layer) {
  if (cel.tiles) return decode_tilemap(cel, layer);
  if (intersect(Rect::at(cel.corner, cel.size), Rect::of(document_.size)).empty()) return std::nullopt;
  return AseCelPixels{ase_stored_image(cel.data, cel.compressed, {cel.size, document_.kind}), cel.corner};
}

const Image& AseCelDecoder::tiles_of(uint32_t tileset) {
  if (const auto known = tiles_.find(tileset); known != tiles_.end()) return known->second;
  const auto found = document_.tilesets.find(tileset);
  if (found == document_.tilesets.end()) throw Error(fmt::format("there is no tileset {}", tileset));
  const AseTileset& set = found->second;
  if (set.data.empty())
    throw unsupported("a tileset in another file", "convert the tilemap to a plain layer");
  limits::check_image_size(set.tile.w, int64_t{set.tile.h} * set.count);
  return tiles_[tileset] = ase_stored_image(
             set.data, true, {{set.tile.w, set.tile.h * static_cast<int>(set.count)}, document_.kind});
}

std::optional<AseCelPixels> AseCelDecoder::decode_tilemap(const AseCel& cel, const AseLayer& layer) {
  const Image& tiles = tiles_of(layer.tileset);
  const AseTileset& tileset = document_.tilesets.at(layer.tileset);
  const auto extent = [](int cells, int tile) {
    return static_cast<int>(std::min<int64_t>(int64_t{cells} * tile, limits::coordinate));
  };
  const Rect area = intersect(
      Rect::at(cel.corner, {extent(cel.size.w, tileset.tile.w), extent(cel.size.h, tileset.tile.h)}),
      Rect::of(document_.size));
  if (area.empty()) return std::nullopt;
  // A cell has the four bytes of an RGBA pixel.
  const Image cells = ase_stored_image(cel.data, true, {cel.size, PixelKind::rgba});
  Image image({area.size(), document_.kind});
  if (image.indexed()) std::ranges::fill(image.bytes(), document_.transparent_index);
  const size_t step = image.layout().pixel_bytes();
  for (int y = 0; y < area.h; ++y) {
    for (int x = 0; x < area.w; ++x) {
      const Point at = area.corner() + Point{x, y} - cel.corner;
      const uint32_t cell =
          ByteReader(cells.row(at.y / tileset.tile.h).subspan(size_t{4} * (at.x / tileset.tile.w))).u32();
      const auto from =
          ase_tile_pixel(cell, *cel.tiles, tileset, {at.x % tileset.tile.w, at.y % tileset.tile.h});
      if (from) std::copy_n(&tiles.row(from->y)[from->x * step], step, &image.row(y)[x * step]);
    }
  }
  return AseCelPixels{std::move(image), area.corner()};
}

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
