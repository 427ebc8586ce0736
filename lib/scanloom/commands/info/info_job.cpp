#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "scanloom/base/error.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/info/file_facts.hpp"
#include "scanloom/formats/sheet/frame_tags_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sprite.hpp"
#include "scanloom/ops/palette/color_census.hpp"

namespace scanloom {
namespace {

void add_entries_fact(const Palette& palette, FileFacts& facts) {
  facts.add("entries", palette.size(),
            fmt::format("{} {}", palette.size(), palette.size() == 1 ? "entry" : "entries"));
}

void add_transparent_fact(const Palette& palette, FileFacts& facts) {
  const std::optional<int> index = palette.transparent_index();
  facts.add("transparent", index ? Json(*index) : Json(),
            index ? fmt::format("transparent index {}", *index) : "no transparent index");
}

void add_pixel_facts(const std::vector<Frame>& frames, bool has_own_palette, FileFacts& facts) {
  const Image& first = frames.front().image;
  Rect bounds;
  for (const Frame& frame : frames) bounds = unite(bounds, Rect::of(frame.image.size()));
  const bool one_size =
      std::ranges::all_of(frames, [&](const Frame& frame) { return frame.image.size() == first.size(); });
  facts.add("size", Json::array({bounds.w, bounds.h}),
            fmt::format("{}{}x{}", one_size ? "" : "up to ", bounds.w, bounds.h));

  // A GIF's later frames may mix palettes, and so be RGBA after an indexed first one.
  const bool one_kind =
      std::ranges::all_of(frames, [&](const Frame& frame) { return frame.image.kind() == first.kind(); });
  const std::string kind(kind_name(one_kind ? first.kind() : PixelKind::rgba));
  facts.add("kind", kind, kind);
  facts.add("depth", first.depth(), first.depth() == 16 ? "16-bit" : "");

  const ColorCensus census = take_color_census(frames);
  facts.add("colors", census.colors, counted(census.colors, "colour") + " used");
  if (census.indices) {
    const Palette palette = common_palette(frames).value_or(Palette{});
    if (has_own_palette) add_entries_fact(palette, facts);
    facts.add("indices", Json::array_of(*census.indices));
    add_transparent_fact(palette, facts);
  }
  const std::string alpha = census.has_translucent ? "partial" : census.has_clear ? "binary" : "none";
  facts.add("alpha", alpha, alpha == "none" || (census.indices && alpha == "binary") ? "" : alpha + " alpha");
}

void add_frame_facts(const Sprite& sprite, FileFacts& facts) {
  Json durations = Json::array();
  Json anchors = Json::array();
  int64_t total = 0;
  for (const Frame& frame : sprite.frames) {
    durations.push(frame.duration);
    anchors.push(frame.anchor ? Json::array({frame.anchor->x, frame.anchor->y}) : Json());
    total += frame.duration;
  }
  facts.add("frames", sprite.frames.size(), counted(std::ssize(sprite.frames), "frame"));
  if (total > 0) facts.add("durations", durations, fmt::format("{} ms", total));
  if (sprite.plays > 0) facts.add("plays", sprite.plays, "plays " + counted(sprite.plays, "time"));
  if (std::ranges::any_of(sprite.frames, [](const Frame& frame) { return frame.anchor.has_value(); }))
    facts.add("anchors", anchors);
  Json animations = Json::array();
  std::vector<std::string> names;
  for (const Tag& tag : sprite.tags) {
    Json animation = Json::object({{"name", tag.name}, {"frames", Json::array_of(tag.frames)}});
    if (tag.repeat > 0) animation.add("repeat", tag.repeat);
    animations.push(std::move(animation));
    names.push_back(Json(tag.name).dump_line());
  }
  if (!names.empty()) facts.add("animations", animations, "animations " + join(names, " "));
  names.clear();
  for (const Slice& slice : sprite.slices) names.push_back(Json(slice.name).dump_line());
  if (!names.empty()) facts.add("slices", slices_json(sprite.slices), "slices " + join(names, " "));
}

void add_layer_facts(const std::vector<LayerSummary>& summaries, FileFacts& facts) {
  Json layers = Json::array();
  std::vector<std::string> names;
  for (const LayerSummary& layer : summaries) {
    layers.push(Json::object(
        {{"name", layer.name}, {"path", layer.path}, {"kind", layer.kind}, {"visible", layer.visible}}));
    names.push_back(Json(layer.path).dump_line() + (layer.visible ? "" : " (hidden)"));
  }
  facts.add("layers", layers, names.empty() ? "no layers" : "layers " + join(names, " "));
}

void add_sprite_facts(const Sprite& sprite, std::string_view format, FileFacts& facts) {
  if (sprite.frames.empty()) throw Error("it holds no frame");
  facts.add("type", "image");
  facts.add("format", format, std::string(format));
  add_pixel_facts(sprite.frames, format != "spr", facts);
  add_frame_facts(sprite, facts);
}

void add_palette_facts(const Palette& palette, std::string_view format, FileFacts& facts) {
  facts.add("type", "palette");
  facts.add("format", format, fmt::format("{} palette", format));
  add_entries_fact(palette, facts);
  std::set<uint32_t> distinct;
  for (const Rgba color : palette.colors) distinct.insert(color.packed());
  facts.add("colors", distinct.size(), counted(std::ssize(distinct), "distinct colour"));
  facts.add("depth", palette.bits, fmt::format("{}-bit", palette.bits));
  add_transparent_fact(palette, facts);
}

/// No colours are needed to tell which indices an SPR uses.
Palette blank_spr_palette() {
  return {std::vector<Rgba>(limits::palette_colors)};
}

void add_file_facts(Loader& loader, const std::string& path, Bytes file, Diagnostics& warnings,
                    FileFacts& facts) {
  Identity found = identify(file, path);
  if (found.kind == AssetKind::map) return add_map_facts(file, found, warnings, facts);
  if (found.kind == AssetKind::palette)
    return add_palette_facts(decode_palette(file, found.palette), found.format_name(), facts);
  if (found.kind == AssetKind::unknown && !found.json) throw no_palette_or_image();
  if (found.kind == AssetKind::unknown)
    throw found.is_not("a scene, level, map, atlas, tileset, palette or project");
  if (!found.has_frames()) return add_document_facts(found.kind, found.json.value_or(Json()), facts);
  const bool layered = found.format_name() == "aseprite";
  const std::vector<LayerSummary> layers = layered ? list_aseprite_layers(file) : std::vector<LayerSummary>{};
  const Sprite sprite = found.kind == AssetKind::image
                            ? decode_sprite(std::move(file), file_extension(path), warnings, loader.workers,
                                            {blank_spr_palette})
                            : load_frames(loader, path);
  add_sprite_facts(sprite, found.format_name(), facts);
  if (layered) add_layer_facts(layers, facts);
}

void describe_file(Context& context, const Input& input) {
  const FileFacts facts = context.loader.parse(input.path, [&](Bytes file, Diagnostics& warnings) {
    FileFacts found;
    found.add("path", input.path);
    add_file_facts(context.loader, input.path, std::move(file), warnings, found);
    return found;
  });
  context.report.text = fmt::format("{}: {}\n", input.path, join(facts.phrases, ", "));
  context.report.json.add("files", Json::array({facts.json}));
}

class InfoJob : public Job {
 public:
  void declare(Options& /*options*/) override {}

  Plan plan(Context& context) override {
    return plan_each(context.files.expand(inputs, extensions_of({AssetKind::image, AssetKind::palette,
                                                                 AssetKind::map, AssetKind::map_tileset})),
                     describe_file);
  }
};

}  // namespace

Command info_command() {
  return {
      .name = "info",
      .summary = "Describe images, palettes, maps, scenes and levels: size, colours, transparency, frames",
      .example = "scanloom info hero.pcx game.pal\nscanloom info art --json",
      .inputs_name = "FILE...",
      .inputs_help = "Files of any kind that Scanloom reads; or folders and quoted globs",
      .output_help = "",
      .output_count = Command::Count::none,
      .make = [] { return std::make_unique<InfoJob>(); }};
}

}  // namespace scanloom
