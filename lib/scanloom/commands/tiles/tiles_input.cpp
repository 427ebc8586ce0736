#include "scanloom/commands/tiles/tiles_input.hpp"

#include <fmt/format.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/render/render_subject.hpp"
#include "scanloom/commands/sprite_options.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {
namespace {

/// Keeps a view alive for the rows that it draws.
struct OpenPicture {
  std::unique_ptr<View> view;
  std::unique_ptr<RowSource> rows;
};

bool is_drawn_input(Loader& loader, const std::string& path) {
  if (kind_by_name(path) == AssetKind::image) return false;
  const Identity found = identify(loader.files.read(path), path);
  if (found.kind == AssetKind::map || found.kind == AssetKind::scene) return true;
  if (!found.has_frames()) throw found.is_not("a picture, a map or a scene");
  return false;
}

void check_region_meets(Rect region, Rect picture) {
  if (!intersect(region, picture).empty()) return;
  throw Error(fmt::format("--region {},{},{},{} is outside the picture, which is {}x{}", region.x, region.y,
                          region.w, region.h, picture.w, picture.h));
}

OpenPicture open_drawn_input(Loader& loader, const std::string& path, const TilesOptions& options) {
  if (options.reading.frame || options.transparent)
    throw Error("--frame and --transparent are for pictures, not for maps or scenes");
  RenderOptions look;
  look.reading = options.reading;
  look.map_drawing = {.hidden = options.hidden_layers, .shown = options.shown_layers, .level = options.level};
  OpenPicture opened{open_render_subject(loader, {{path}, ""}, look).view, nullptr};
  const Rect area = options.region.value_or(opened.view->bounds());
  check_region_meets(area, opened.view->bounds());
  limits::check_image_size(area.w, area.h);
  opened.rows = opened.view->draw(area, 0);
  return opened;
}

Sprite load_chosen_frames(Loader& loader, const std::string& path, const TilesOptions& options) {
  ImageReadOptions reading = options.reading;
  reading.layers = {options.shown_layers, options.hidden_layers};
  Sprite sprite = std::move(load_sprite_parts(loader, path, reading, {}).front().sprite);
  if (sprite.frames.empty()) throw Error("it holds no frames");
  sprite.frames = with_key_applied(std::move(sprite.frames), options.transparent, path, loader.diagnostics);
  if (!options.region) return sprite;
  for (Frame& frame : sprite.frames) {
    check_region_meets(*options.region, Rect::of(frame.image.size()));
    frame.image = cut_area(frame.image, *options.region);
    if (frame.anchor) frame.anchor = *frame.anchor - options.region->corner();
  }
  return sprite;
}

OpenPicture open_background(Loader& loader, const std::string& path, const TilesOptions& options) {
  if (is_drawn_input(loader, path)) return open_drawn_input(loader, path, options);
  const bool plain =
      !options.region && !options.transparent && !options.reading.frame && options.shown_layers.empty();
  if (plain && file_extension(path) == ".png") return {nullptr, open_rows(loader, path, options.reading)};
  Sprite sprite = load_chosen_frames(loader, path, options);
  if (sprite.frames.size() > 1) {
    loader.diagnostics.warn(fmt::format(
        "{}: only the first of its {} frames is taken; choose one with --frame, or take all with --sprites",
        path, sprite.frames.size()));
  }
  return {nullptr, rows_of(std::make_shared<const Image>(std::move(sprite.frames.front().image)))};
}

Size rounded_up_to(Size size, Size step) {
  return {(size.w + step.w - 1) / step.w * step.w, (size.h + step.h - 1) / step.h * step.h};
}

/// Art with one colour in its four corners and no transparency has most likely a colour key.
void warn_of_forgotten_key(const Sprite& sprite, const std::string& path, Diagnostics& warnings) {
  const Rgba key = sprite.frames.front().image.color_at({});
  for (const Frame& frame : sprite.frames) {
    const Point last{frame.image.width() - 1, frame.image.height() - 1};
    for (const Point corner : {Point{}, Point{last.x, 0}, Point{0, last.y}, last}) {
      if (frame.image.color_at(corner) != key) return;
    }
    if (has_transparency(frame.image)) return;
  }
  warnings.warn(fmt::format("{0}: no pixel is transparent; if {1} is its key, give --transparent '{1}'", path,
                            color_text(key)));
}

TilesInput load_sprite_input(Loader& loader, const std::string& path, const TilesOptions& options,
                             Size piece) {
  Sprite sprite =
      is_drawn_input(loader, path)
          ? Sprite{{{collect_rows(*open_drawn_input(loader, path, options).rows, loader.workers)}}}
          : load_chosen_frames(loader, path, options);
  warn_of_forgotten_key(sprite, path, loader.diagnostics);
  if (options.grid) sprite = {cut_grid(sprite.frames, *options.grid)};
  limits::check(std::ssize(sprite.frames), limits::frames, "frames");
  TilesInput input{.art = {.tags = sprite.tags}};
  for (const Frame& frame : sprite.frames) {
    const Size size = frame.image.size();
    const Point anchor = options.anchor.for_size(size).value_or(frame.anchor.value_or(Point{}));
    const auto padded =
        std::make_shared<const Image>(cut_area(frame.image, Rect::of(rounded_up_to(size, piece))));
    CutPicture& cut = input.pictures.emplace_back(cut_into_blocks(*rows_of(padded), piece, loader.workers));
    cut.picture.file = path;
    if (sprite.frames.size() > 1) cut.picture.frame = static_cast<int>(input.art.frames.size());
    input.art.frames.push_back({{}, Rect::at(Point{} - anchor, size), frame.duration, frame.name});
  }
  return input;
}

}  // namespace

TilesInput load_tiles_input(Loader& loader, const std::string& path, const TilesOptions& options, Size cell,
                            Size block) {
  if (!options.level.empty() && !is_drawn_input(loader, path))
    throw Error("--level is for worlds and LDtk projects, not for pictures");
  if (options.sprites) return load_sprite_input(loader, path, options, block);
  const OpenPicture opened = open_background(loader, path, options);
  const ImageLayout& layout = opened.rows->layout();
  if (const Size whole = rounded_up_to(layout.size, cell); whole != layout.size) {
    const Point corner = options.region.value_or(Rect{}).corner();
    throw Error(fmt::format("{}x{} is not a whole number of {}x{} tiles", layout.size.w, layout.size.h,
                            cell.w, cell.h))
        .hint(fmt::format("--region {},{},{},{} fills it out with transparency, and a smaller one crops it",
                          corner.x, corner.y, whole.w, whole.h));
  }
  if (layout.depth == 16 && options.system == nullptr)
    loader.diagnostics.warn(path + ": the tileset has 8 bits a sample, so the low bytes are lost");
  TilesInput input;
  input.pictures.push_back(cut_into_blocks(*opened.rows, block, loader.workers));
  input.pictures.front().picture.file = path;
  return input;
}

}  // namespace scanloom
