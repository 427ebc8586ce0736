#include "scanloom/commands/render/render_options.hpp"

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/model/scene/clip.hpp"

namespace scanloom {
namespace {

RenderOptions::Format render_format_of(const std::string& output) {
  const std::string extension = file_extension(output);
  if (extension == ".png") return RenderOptions::Format::png;
  if (extension == ".gif") return RenderOptions::Format::gif;
  throw Error::usage("render writes .png and .gif, not " + extension)
      .in(output)
      .hint("render a PNG and convert it, or end a folder's name with /");
}

}  // namespace

void RenderOptions::declare(Options& options) {
  options.choice("to", format, {"png", "gif"}, "The format when -o is a folder (default png)");
  options.number("scale", scale, least_render_scale, most_render_scale,
                 "Enlarge or reduce by this factor, nearest-neighbour");
  options.allow_short_form();
  options.integer("tilesize", tile_size, 1, limits::tile_side,
                  "Scale a map to cells of this size; overrides --scale");
  options.allow_short_form();
  options.integer("size", size, 1, limits::image_side,
                  "Reduce to fit a square of this side; overrides --scale and --tilesize");
  options.flag("no-smoothing", accepted, "Accepted for tmxrasterizer scripts; nothing is ever smoothed");
  options.flag("anti-aliasing", accepted, "Accepted for tmxrasterizer scripts; edges stay hard");
  options.allow_short_form();
  options.rect("region", region, "Only this part, in the picture's pixels before scaling");
  options.flag("fit", fit, "Exactly the drawn pixels: no blank border, and tall tiles uncropped");
  options.color("background", background, "The colour behind whatever is transparent");

  declare_level(options, map_drawing.level);
  options.text("hide-layer", "NAME", map_drawing.hidden, "Of a map: leave out this layer or group");
  options.text("show-layer", "NAME", map_drawing.shown, "Of a map: draw only the layers or groups named so");
  options.flag("hide-tile-layers", map_drawing.hide_tile_layers, "Of a map: leave out every tile layer");
  options.flag("hide-object-layers", map_drawing.hide_object_layers,
               "Of a map: leave out every object layer");
  options.flag("hide-image-layers", map_drawing.hide_image_layers, "Of a map: leave out every image layer");
  options.text("hide-object", "NAME", map_drawing.hidden_objects, "Of a map: leave out the objects named so");
  options.text("show-object", "NAME", map_drawing.shown_objects, "Of a map: draw only the objects named so");
  options.flag("ignore-visibility", map_drawing.ignore_visibility, "Of a map: draw its hidden layers too");
  options.flag("show-shapes", map_drawing.show_shapes,
               "Of a map: draw its shapes, its entities, and IntGrid cells that have no tile");
  options.flag("show-grid", show_grid, "Of a map: outline the cells and write their coordinates");
  declare_map_edges(options, map_drawing.edges);

  options.integer("advance-animations", start, 0, INT32_MAX,
                  "The instant to show or start at, in ms (default 0)");
  options.integer("duration", duration, 1, INT32_MAX,
                  "An animation's length in ms (default: one whole loop)");
  options.number("fps", fps, 0.01, 1000, "An animation's frames a second (default: a frame for each change)");
  options.flag("series", series, "Animate as numbered PNGs: NAME1.png, NAME2.png, ...");
  options.flag("filmstrip", filmstrip, "Animate as one PNG with the frames side by side");

  options.integer("frames", frame_count, 0, limits::frames,
                  "Animate as tmxrasterizer does: NAME0.png, NAME1.png, ..., each --frame-duration later");
  declare_spr_palette(options, reading,
                      "The palette of SPR files (default: the scene's, or the .pal beside them)");
  options.integer("frame", frame, 0, limits::tileset_tiles,
                  "Of a sprite, atlas or tileset: only this frame, from 0");
  options.text("animation", "NAME", animation, "Of a sprite or atlas: only this named animation");
  options.integer("frame-duration", frame_duration, 1, longest_frame_duration,
                  "Of a sprite, or with --frames: each frame's length in ms (default: its own, else 100)");
  declare_compression(options, compression);
}

void RenderOptions::validate(const std::string& output) {
  if (names_a_file(output)) {
    if (format && format != render_format_of(output)) throw Error::usage("--to disagrees with -o " + output);
    format = render_format_of(output);
  }
  if (series && filmstrip) throw Error::usage("--series and --filmstrip do not go together");
  if (gif() && (series || filmstrip)) throw Error::usage("--series and --filmstrip write PNG, not GIF");
  if (frame_count > 0 && (gif() || series || filmstrip || duration || fps)) {
    throw Error::usage("--frames writes numbered PNGs, with a step of its own")
        .hint("leave it out for a GIF, --series, --filmstrip, --duration or --fps");
  }
  if ((duration || fps) && !animated()) {
    throw Error::usage("--duration and --fps need an animated output")
        .hint("write a .gif, or add --series or --filmstrip");
  }
  if (gif() && fps > 50)
    throw Error::usage("a GIF plays at most 50 frames a second").hint("lower --fps, or use --series");
  if (frame && !animation.empty()) throw Error::usage("--frame and --animation do not go together");
}

}  // namespace scanloom
