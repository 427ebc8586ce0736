#include "scanloom/commands/tiles/tiles_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/console_art.hpp"

namespace scanloom {
namespace {

void declare_fit_options(Options& options, TilesOptions& own) {
  options.add_choice("system", console_system_names(), "The console",
                     [&own](size_t index) { own.system = &console_systems()[index]; });
  options.size("tile", own.tile, "With no --system: make a Tiled map and a tileset, of tiles of this size");
  options.integer("bpp", own.bpp, 1, 8, "Bits a pixel (default 2 for gb, gbc and nes, else 4)");
  options.integer("palettes", own.palettes, 1, 16,
                  "The most sub-palettes (default: all that the system has)");
  options.integer("max-tiles", own.max_tiles, 1, limits::tileset_tiles,
                  "The most tiles (default: all that the system has)");
  options.input_path("palette", "FILE", own.palette_path,
                     "Fix the sub-palettes: this palette's entries, in order");
  options.color("backdrop", own.backdrop, "The colour of entry 0 (default: the one that fits best)");
  options.input_path("master", "FILE", own.master_path, "The NES's table of 64 colours");
  options.flag("keep-duplicates", own.keep_duplicates, "Store every cell's tile, in reading order");
  options.flag("no-flip", own.no_flip, "Store flipped tiles apart");
  options.flag("reduce", own.reduce, "Change colours and merge tiles until the art fits");
  options.choice("dither", own.dither, {"none", "ordered", "floyd"},
                 "With --reduce: how to mix entries (default none)");
}

void declare_tile_output_options(Options& options, TilesOptions& own) {
  options.integer("tile-base", own.tile_base, 0, limits::tileset_tiles,
                  "The number of the first tile (default 0)");
  options.integer("palette-base", own.palette_base, 0, 15, "The number of the first sub-palette (default 0)");
  options.flag("screenblocks", own.screenblocks,
               "Write the map in blocks of 32x32 cells (NES: 32x30), not in plain rows");
  options.text("shared", "NAME", own.shared,
               "Give all the inputs one bank of tiles and sub-palettes, of this name");
  options.size("sprites", own.sprites, "Cut each frame into hardware sprites of this size");
  options.choice("to", own.format, {"bin", "c", "asm"},
                 "Binary files alone (bin, the default), or source code too");
  options.choice("assembler", own.assembler, {"ca65", "gnu", "sdas", "rgbds"},
                 "With --to asm (default by the system)");
  options.output_path("preview", "DIR", own.preview,
                      "Draw the art enlarged in this folder, with what does not fit marked");
  declare_compression(options, own.compression);
}

ConsoleTarget target_of_options(const TilesOptions& options) {
  ConsoleTarget target{.system = options.system,
                       .sprite = options.sprites,
                       .tile_base = options.tile_base.value_or(0),
                       .palette_base = options.palette_base.value_or(0),
                       .screenblocks = options.screenblocks};
  try {
    target.settle(options.bpp);
  } catch (const Error& error) {
    throw Error::usage(error.what());
  }
  const auto check_room = [&](std::string_view flag, std::optional<int> asked, int room) {
    if (asked > room)
      throw Error::usage(fmt::format("{} {} is more than the {} that the {} has room for here", flag, *asked,
                                     room, target.system->title));
  };
  check_room("--palettes", options.palettes, target.most_palettes());
  check_room("--max-tiles", options.max_tiles, target.most_tiles());
  if (options.max_tiles && target.patterns_in(*options.max_tiles) < 1)
    throw Error::usage(fmt::format("--max-tiles {} leaves no room for one sprite", *options.max_tiles));
  return target;
}

/// Whole sub-palettes, without the black that pads a file.
std::vector<Rgba> load_given_entries(Loader& loader, const TilesOptions& options, const FitRules& rules) {
  std::vector<Rgba> colors =
      load_sub_palette_colors(loader, options.palette_path, rules.target, options.reading.pal_bits).colors;
  const size_t size = rules.target.palette_size();
  const size_t room = size * rules.most_palettes;
  // A file that the system has room for is taken whole, since black may be a colour of its last sub-palette.
  while (colors.size() > room && colors.back().with_alpha(255) == Rgba{}) colors.pop_back();
  if (colors.size() > room) {
    loader.diagnostics.warn(fmt::format("{}: only the first {} of its entries are used, as {} of {}",
                                        options.palette_path, room,
                                        counted(rules.most_palettes, "sub-palette"), size));
  }
  colors.resize(std::clamp((colors.size() + size - 1) / size * size, size, room));
  return colors;
}

}  // namespace

void TilesOptions::declare(Options& options) {
  declare_fit_options(options, *this);
  declare_tile_output_options(options, *this);
  options.rect("region", region, "Only this part of the picture; what lies outside it is transparent");
  options.integer("frame", reading.frame, 0, limits::frames - 1, "Take only this frame, counted from 0");
  options.size("grid", grid, "With --sprites: cut a sheet into frames of this size");
  anchor.declare(options);
  declare_level(options, level);
  options.text("show-layer", "NAME", shown_layers,
               "Of a map or an Aseprite file: take only the layers or groups named so");
  options.text("hide-layer", "NAME", hidden_layers,
               "Of a map or an Aseprite file: leave out this layer or group");
  declare_transparent(options, transparent);
  declare_source_palette(options, reading, "The palette of .spr inputs (default the .pal beside them)");
  declare_pal_bits(options, reading.pal_bits);
}

void TilesOptions::validate(const std::string& output) const {
  if (names_a_file(output))
    throw Error::usage(fmt::format("-o {} names a file, and each input gives several", output))
        .hint("give a folder");
  if (system == nullptr && !tile) {
    throw Error::usage("say what the tiles are for")
        .hint(fmt::format("give --system {}, or --tile WxH for a Tiled map",
                          fmt::join(console_system_names(), "|")));
  }
  const bool of_nes = system != nullptr && system->colors.kind == ConsoleColors::Kind::table;
  const bool console_options = bpp || palettes || max_tiles || !palette_path.empty() || backdrop ||
                               tile_base || palette_base || screenblocks || sprites || reduce || format ||
                               !preview.empty();
  const std::initializer_list<std::pair<bool, std::string_view>> faults{
      {system == nullptr && console_options,
       "with --tile and no --system, only --shared, --keep-duplicates, --no-flip and the options that choose "
       "what is read apply"},
      {system != nullptr && tile && *tile != Size{console_tile_side, console_tile_side},
       "a console's tiles are 8x8, so --tile is for Tiled maps alone; for sprites give --sprites"},
      {!master_path.empty() && !of_nes, "--master needs --system nes"},
      {dither && !reduce, "--dither needs --reduce"},
      {assembler && format != Format::assembly, "--assembler needs --to asm"},
      {!sprites && (grid || anchor.kind != AnchorOption::Kind::own), "--grid and --anchor need --sprites"},
      {sprites && screenblocks, "--screenblocks is for maps, and --sprites makes none"},
      {backdrop && backdrop->a != 255, "--backdrop must be opaque"},
      {names_a_file(preview), "--preview takes a folder, and writes STEM.preview.png there"},
      {shared.find_first_of("/\\") != std::string::npos || shared.starts_with('.'),
       "--shared takes a plain name, for files under -o"}};
  for (const auto& [found, message] : faults) {
    if (found) throw Error::usage(std::string(message));
  }
  if (tile && std::max(tile->w, tile->h) > limits::tile_side)
    throw Error::usage(fmt::format("a tile's side is at most {}", limits::tile_side));
}

FitRules TilesOptions::load_rules(Loader& loader) const {
  FitRules rules{target_of_options(*this)};
  if (!master_path.empty()) rules.target.master = load_nes_table(loader, master_path);
  rules.most_palettes = palettes.value_or(rules.target.most_palettes());
  rules.most_tiles = max_tiles.value_or(rules.target.most_tiles());
  if (!palette_path.empty()) rules.given = load_given_entries(loader, *this, rules);
  rules.backdrop = backdrop;
  rules.keep_duplicates = keep_duplicates;
  rules.may_flip = rules.target.can_flip() && !no_flip && !keep_duplicates;
  rules.reduce = reduce;
  rules.dither = dither.value_or(Dither::none);
  return rules;
}

}  // namespace scanloom
