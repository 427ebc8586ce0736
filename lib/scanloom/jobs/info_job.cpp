#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/atlas_json.hpp"
#include "scanloom/formats/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/color_census.hpp"
#include "scanloom/workspace/palettes.hpp"
#include "scanloom/workspace/sheets.hpp"

namespace scanloom {
namespace {

/// What is known of one file, as JSON and as the phrases of its line.
struct FileFacts {
  Json json = Json::object();
  std::vector<std::string> phrases = {};

  /// An empty phrase is left out of the line.
  void add(std::string key, Json value, std::string phrase = {}) {
    json.add(std::move(key), std::move(value));
    if (!phrase.empty()) phrases.push_back(std::move(phrase));
  }
  void add_format(std::string_view type, std::string_view format) {
    add("type", type);
    add("format", format, std::string(format) + (type == "palette" ? " palette" : ""));
  }
  void add_entries(const Palette& palette) {
    add("entries", palette.size(),
        fmt::format("{} {}", palette.size(), palette.size() == 1 ? "entry" : "entries"));
  }
  void add_transparent_index(std::optional<int> index) {
    add("transparent", index ? Json(*index) : Json(),
        index ? fmt::format("transparent index {}", *index) : "no transparent index");
  }
};

void add_palette_facts(const Palette& palette, PaletteFormat format, FileFacts& facts) {
  facts.add_format("palette", palette_format_names().at(static_cast<size_t>(format)));
  facts.add_entries(palette);
  std::set<uint32_t> distinct;
  for (const Rgba color : palette.colors) distinct.insert(color.packed());
  facts.add("colors", distinct.size(), counted(std::ssize(distinct), "distinct colour"));
  facts.add("depth", palette.bits, fmt::format("{}-bit", palette.bits));
  facts.add_transparent_index(palette.transparent_index());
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
    if (has_own_palette) facts.add_entries(first.palette());
    facts.add("indices", Json::array_of(*census.indices));
    facts.add_transparent_index(first.palette().transparent_index());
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
  if (std::ranges::any_of(sprite.frames, [](const Frame& frame) { return frame.anchor.has_value(); }))
    facts.add("anchors", anchors);
  Json animations = Json::array();
  std::vector<std::string> names;
  for (const Tag& tag : sprite.tags) {
    animations.push(Json::object({{"name", tag.name}, {"frames", Json::array_of(tag.frames)}}));
    names.push_back(Json(tag.name).dump_line());
  }
  if (!names.empty()) facts.add("animations", animations, "animations " + join(names, " "));
}

/// No colours are needed to tell which indices an SPR uses.
Palette blank_spr_palette() {
  return {std::vector<Rgba>(256)};
}

/// "atlas" or "tileset", or nothing for any other file.
std::optional<std::string_view> sheet_format_of(Loader& loader, const std::string& path) {
  if (file_extension(path) != ".json") return std::nullopt;
  const Json document = Json::parse(loader.files.read(path));
  if (is_tile_sheet(document)) return "tileset";
  if (is_atlas_json(document)) return "atlas";
  return std::nullopt;
}

Sprite load_described_image(Loader& loader, const std::string& path, FileFacts& facts,
                            bool& has_own_palette) {
  return loader.parse(path, [&](Bytes file, Diagnostics& warnings) {
    const std::string extension = file_extension(path);
    const std::optional<ImageFormat> format = image_format_of(file, extension);
    if (format) facts.add_format("image", image_format_name(*format));
    has_own_palette = format != ImageFormat::spr;
    return decode_sprite(std::move(file), extension, warnings, loader.workers, blank_spr_palette);
  });
}

void add_file_facts(Loader& loader, const std::string& path, FileFacts& facts) {
  Sprite sprite;
  bool has_own_palette = true;
  if (const auto sheet = sheet_format_of(loader, path)) {
    facts.add_format("image", *sheet);
    sprite = load_frames(loader, path);
  } else if (const std::optional<Palette> palette = load_unless_image(loader, path, 6)) {
    const auto format = detect_palette_format(loader.files.read(path), file_extension(path));
    return add_palette_facts(*palette, format.value_or(PaletteFormat::vga), facts);
  } else {
    sprite = load_described_image(loader, path, facts, has_own_palette);
  }
  if (sprite.frames.empty()) throw Error("it holds no frame");
  add_pixel_facts(sprite.frames, has_own_palette, facts);
  add_frame_facts(sprite, facts);
}

void describe_file(Context& context, const Input& input) {
  FileFacts facts;
  facts.add("path", input.path);
  add_file_facts(context.loader, input.path, facts);
  context.report.text = fmt::format("{}: {}\n", input.path, join(facts.phrases, ", "));
  context.report.json.add("files", Json::array({facts.json}));
}

/// In a folder, most `.txt` and `.json` files are something else, so those are read only when named.
bool is_described_extension(std::string_view extension) {
  return is_image_extension(extension) ||
         (palette_format_for_extension(extension) && extension != ".txt" && extension != ".json");
}

class InfoJob : public Job {
 public:
  void declare(Options& /*options*/) override {}

  Plan plan(Context& context) override {
    return plan_each(context.files.expand(inputs, is_described_extension), describe_file);
  }
};

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Describe images, sprites and palettes: size, kind, colours, transparency and frames",
          .example = "scanloom info hero.pcx game.pal\nscanloom info art --json",
          .inputs_name = "FILE...",
          .inputs_help = "Images, SPRs, palettes, and atlas or tileset JSON; or folders and quoted globs",
          .output_help = "",
          .output_count = Command::Count::none,
          .make = [] { return std::make_unique<InfoJob>(); }};
}

}  // namespace scanloom
