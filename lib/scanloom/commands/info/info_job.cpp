#include <fmt/core.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/info/info_facts.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/load/sheets.hpp"

namespace scanloom {
namespace {

/// No colours are needed to tell which indices an SPR uses.
Palette blank_spr_palette() {
  return {std::vector<Rgba>(limits::palette_colors)};
}

/// Whether the JSON was a map, a tileset or an atlas.
bool add_json_facts(Loader& loader, const std::string& path, const Json& document, Diagnostics& warnings,
                    FileFacts& facts) {
  if (is_tiled_map(document)) {
    add_map_facts(read_tiled_map(document, warnings), "tmj", facts);
  } else if (is_tile_sheet(document) || is_atlas_json(document)) {
    add_sprite_facts(load_frames(loader, path), is_tile_sheet(document) ? "tileset" : "atlas", facts);
  } else {
    return false;
  }
  return true;
}

void add_file_facts(Loader& loader, const std::string& path, Bytes file, Diagnostics& warnings,
                    FileFacts& facts) {
  const std::string extension = file_extension(path);
  if (extension == ".tmx") return add_map_facts(read_tiled_map(file, warnings), "tmx", facts);
  if ((extension == ".json" || extension == ".tmj") &&
      add_json_facts(loader, path, Json::parse(file), warnings, facts))
    return;
  if (const std::optional<Palette> palette = load_unless_image(loader, path, 6)) {
    const PaletteFormat format = detect_palette_format(file, extension).value_or(PaletteFormat::vga);
    return add_palette_facts(*palette, palette_format_names().at(static_cast<size_t>(format)), facts);
  }
  const std::optional<ImageFormat> format = image_format_of(file, extension);
  const Sprite sprite =
      decode_sprite(std::move(file), extension, warnings, loader.workers, blank_spr_palette);
  add_sprite_facts(sprite, image_format_name(format.value()), facts);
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

bool is_described_extension(std::string_view extension) {
  return is_image_extension(extension) || is_palette_extension(extension) || extension == ".tmx" ||
         extension == ".tmj";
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
          .summary = "Describe images, sprites, palettes and maps: size, colours, transparency, frames",
          .example = "scanloom info hero.pcx game.pal\nscanloom info art --json",
          .inputs_name = "FILE...",
          .inputs_help = "Images, palettes, maps, atlases or tilesets; or folders and quoted globs",
          .output_help = "",
          .output_count = Command::Count::none,
          .make = [] { return std::make_unique<InfoJob>(); }};
}

}  // namespace scanloom
