#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/level/terrain_inputs.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/map/terrain_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/terrain/terrain_preview.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"
#include "scanloom/ops/terrain/tile_shape.hpp"
#include "scanloom/ops/terrain/transitions.hpp"

namespace scanloom {
namespace {

// The files that `transitions` writes.

/// The colour that stands for a tile of the top row in Tiled.
Rgba tile_swatch(const Image& sheet, Size tile, int column) {
  return sheet.color_at({column * tile.w + tile.w / 2, tile.h / 2}).with_alpha(255);
}

/// The pictures, terrain.json, the tileset for Tiled and the preview map.
void save_terrain_files(Context& context, const std::string& folder, const TerrainSheets& made,
                        Compression compression) {
  const TerrainSet& set = made.set;
  const auto save = [&](const std::string& name, const Image& image) {
    save_png(context.files, context.workers, join_path(folder, name), image, compression);
  };
  const std::string all_tiles = "terrain.tiles.png";
  save(all_tiles, stacked_sheets(set, made.bases, made.sheets));
  save(set.base, made.bases);
  std::vector<Rgba> swatches;
  for (int n = 0; n < std::ssize(set.terrains); ++n) {
    swatches.push_back(tile_swatch(made.bases, set.tile, n));
    if (n > 0) save(set.terrains[n].image, made.sheets[n - 1]);
  }
  context.files.write(join_path(folder, "terrain.json"), as_bytes(encode_terrain_set(set).dump()));
  save_map_tileset(context.files, join_path(folder, "terrain.tsx"), editor_tileset(set, all_tiles, swatches));
  save_map(context.files, join_path(folder, "terrain.preview.tmx"), terrain_preview(set));
}

/// A road's or river's sheet as `base`.png, with our tileset JSON and a tileset for Tiled.
void save_road_files(Context& context, const std::string& base, const Image& sheet, TileShape shape,
                     Compression compression) {
  const std::string name = file_name(base);
  const Size tile = shape.size();
  save_png(context.files, context.workers, base + ".png", sheet, compression);

  Tileset tileset =
      grid_tileset(name, name + ".png", tile, {sheet.width() / tile.w, sheet.height() / tile.h}, shape.iso);
  add_direction_flags(tileset);
  tileset.wang_sets.push_back(road_wang_set(name, tile_swatch(sheet, tile, all_sides), tileset.id_count()));
  save_map_tileset(context.files, base + ".tsx", tileset);

  TileSheet ours{tileset.image.path};
  for (int id = 0; id < tileset.id_count(); ++id) {
    ours.tiles.push_back({tileset.tile_area(id, sheet.size()), {tile.w / 2, tile.h / 2}});
  }
  context.files.write(base + ".json", as_bytes(encode_tile_sheet(ours).dump()));
}

/// The values of `--outline` or `--shadow`: a colour for every terrain, and colours for named ones.
class TerrainColors {
 public:
  explicit TerrainColors(std::string option) : option_(std::move(option)) {}

  void declare(Options& options, std::string_view help) {
    Option& option = options.add(option_, Option::Type::text, "[NAME=]COLOR", help);
    option.repeats = true;
    option.set = [this](const std::string& value) {
      const size_t sign = value.rfind('=');
      if (sign == std::string::npos) {
        shared_ = Options::color_value(value);
      } else {
        named_.emplace_back(value.substr(0, sign), Options::color_value(value.substr(sign + 1)));
      }
    };
  }

  [[nodiscard]] bool given() const { return shared_ || !named_.empty(); }

  void check_names(const std::vector<std::string>& sheets) const {
    for (const auto& entry : named_) {
      if (std::ranges::any_of(sheets,
                              [&](const auto& name) { return equal_ignoring_case(name, entry.first); }))
        continue;
      throw Error::usage(fmt::format("--{}: no terrain with fringes is named \"{}\"", option_, entry.first))
          .hint(suggest(entry.first, {sheets.begin(), sheets.end()}));
    }
  }

  [[nodiscard]] std::optional<Rgba> color_for(const std::string& terrain) const {
    std::optional<Rgba> color = shared_;
    for (const auto& entry : named_) {
      if (equal_ignoring_case(entry.first, terrain)) color = entry.second;
    }
    return color && color->a == 0 ? std::nullopt : color;
  }

 private:
  std::string option_;
  std::optional<Rgba> shared_;
  std::vector<std::pair<std::string, Rgba>> named_;
};

int to_thousandths(double share) {
  return static_cast<int>(std::lround(share * 1000));
}

class TransitionsJob : public Job {
 public:
  void declare(Options& options) override {
    options.choice("layout", asked_layout_, sheet_layout_names(),
                   "Overlays by precedence (the default), 47-tile blobs, a dual grid, or a road or river of "
                   "each texture");
    options.choice("from", drawn_, {"rpgmaker", "blob"},
                   "The inputs after the first are RPG Maker autotiles of 2x3 tiles, or blob sheets of 12x4");
    options.flag("iso", iso_, "Make 2N x N diamonds of N x N textures");
    options.choice("edge", edge_, {"hard", "dither", "soft"}, "How a fringe ends (default hard)");
    options.integer("seed", seed_, 0, INT_MAX, "Chooses the fringes (default 0)");
    options.number("depth", depth_, 0.1, 0.4,
                   "A fringe's usual depth, as a share of the tile (default 0.25)");
    options.number("width", width_, 0.2, 0.8,
                   "A road's or river's width, as a share of the tile (default 0.5)");
    options.number("roughness", roughness_, 0, 1, "From a ruled line to a ragged one (default 0.5)");
    options.integer("variants", variants_, 1, limits::terrain_variants,
                    "Draw each tile in this many ways, so that long coasts do not repeat (default 1)");
    outlines_.declare(options, "Outline every terrain, or the named one");
    shadows_.declare(options, "Cast a shadow from every terrain, or the named one");
    options.input_path("mask", "FILE|DIR", mask_,
                       "A hand-drawn sheet of masks, or a folder of them named as the terrains");
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    layout_ = asked_layout_.value_or(drawn_ ? SheetLayout::blob : SheetLayout::precedence);
    check_options();
    textures_ = context.files.expand(inputs, is_image_extension);
    check_terrain_names(textures_);
    std::vector<std::string> paths;
    for (const Input& texture : textures_) {
      paths.push_back(texture.path);
      names_.push_back(file_stem(texture.path));
    }
    const bool roads = is_road_layout(layout_);
    const std::vector<std::string> with_sheets(names_.begin() + (roads ? 0 : 1), names_.end());
    outlines_.check_names(with_sheets);
    shadows_.check_names(with_sheets);
    if (roads)
      return plan_each(textures_, [this](Context& item, const Input& input) { make_road(item, input); });
    return {{{paths.front(), [this](Context& item) { make_terrain(item); }, join(paths, "\n")}}};
  }

 private:
  void check_options() const {
    if (names_a_file(output))
      throw Error::usage("-o names a file, and transitions writes several").hint("give a folder");
    const bool shapes_fringes = edge_ != EdgeKind::hard || seed_ != 0 || depth_ || roughness_ ||
                                variants_ != 1 || !mask_.empty() || outlines_.given() || shadows_.given();
    if (drawn_ && (layout_ != SheetLayout::blob || iso_ || shapes_fringes))
      throw Error::usage("--from takes square tiles as they are drawn, and writes the blob layout")
          .hint("leave out --layout, --iso and the options that shape fringes");
    if (width_ && !is_road_layout(layout_)) throw Error::usage("--width goes with --layout road or river");
    if (depth_ && layout_ != SheetLayout::precedence && layout_ != SheetLayout::blob) {
      throw Error::usage("--depth goes with --layout precedence or blob")
          .hint(layout_ == SheetLayout::dual ? "dual tiles meet half way" : "use --width");
    }
  }

  /// On their shared palette where that can hold the tiles, and else as RGBA.
  std::vector<Sprite> paintable_textures(Context& context, std::vector<Sprite> textures,
                                         const std::vector<Input>& files) const {
    std::optional<Palette> palette = palette_for_tiles(textures);
    if (const bool soft = edge_ == EdgeKind::soft; palette && (soft || !palette->transparent_index())) {
      palette.reset();
      context.diagnostics.warn(
          fmt::format("{}: the tiles are RGBA, because {}", files[0].path,
                      soft ? "a palette cannot hold soft edges; --edge dither keeps the indices"
                           : "the textures use all 256 entries; leave one free for transparency"));
    }
    for (Sprite& texture : textures) {
      for (Frame& frame : texture.frames) {
        if (palette) {
          frame.image.palette() = *palette;
        } else {
          frame.image = to_rgba(frame.image);
        }
      }
    }
    return textures;
  }

  /// Empty when the terrain's fringes are generated.
  std::string mask_path(Files& files, const std::string& name) const {
    if (mask_.empty() || !files.is_folder(mask_)) return mask_;
    std::string found;
    for (const Input& mask : files.expand({mask_}, is_image_extension)) {
      const auto is_its_name = [&](const std::string& terrain) {
        return equal_ignoring_case(file_stem(mask.path), terrain);
      };
      if (is_its_name(name)) found = mask.path;
      if (std::ranges::any_of(names_, is_its_name)) continue;
      throw Error("no terrain has this mask's name")
          .in(mask.path)
          .hint(suggest(file_stem(mask.path), {names_.begin(), names_.end()}));
    }
    return found;
  }

  SheetRecipe recipe_for(Context& context, const std::string& name, Size texture) const {
    SheetRecipe recipe{
        layout_,   {texture, iso_},           {.edge = edge_, .seed = terrain_seed(seed_, name)},
        variants_, outlines_.color_for(name), shadows_.color_for(name)};
    if (depth_) recipe.fringe.depth = to_thousandths(*depth_);
    if (width_) recipe.fringe.width = to_thousandths(*width_);
    if (roughness_) recipe.fringe.roughness = to_thousandths(*roughness_);
    if (const std::string path = mask_path(context.files, name); !path.empty()) {
      recipe.mask =
          in_file(path, [&] { return MaskSheet(load_image(context.loader, path), recipe.shape, layout_); });
      recipe.variants = std::max(recipe.variants, recipe.mask->variants());
    }
    return recipe;
  }

  TerrainSheets generated_sheets(Context& context, TerrainSet set) const {
    const std::vector<Sprite> textures =
        paintable_textures(context, load_terrain_textures(context.loader, textures_, iso_), textures_);
    const TileShape shape{textures[0].frames[0].image.size(), iso_};
    std::vector<SheetRecipe> recipes;
    for (size_t n = 1; n < names_.size(); ++n)
      recipes.push_back(recipe_for(context, names_[n], shape.texture));
    set.tile = shape.size();
    return terrain_sheets(std::move(set), names_, textures, std::move(recipes), context.workers);
  }

  TerrainSheets drawn_sheets(Context& context, TerrainSet set, DrawnSheets kind) const {
    const std::vector<Sprite> pictures =
        paintable_textures(context, load_drawn_sheets(context.loader, textures_, kind, set.tile), textures_);
    return terrain_sheets_as_drawn(std::move(set), names_, pictures, kind);
  }

  void make_terrain(Context& context) const {
    const TerrainSet set{layout_, iso_, {}, variants_, "terrain.base.png", {}};
    save_terrain_files(context, output,
                       drawn_ ? drawn_sheets(context, set, *drawn_) : generated_sheets(context, set),
                       compression_);
    // A folder or a glob chooses the order by name, which is seldom what was meant.
    if (inputs.size() < names_.size())
      context.report.text = fmt::format("precedence, lowest first: {}\n", join(names_, ", "));
  }

  void make_road(Context& context, const Input& input) const {
    const std::vector<Frame> frames =
        paintable_textures(context, load_terrain_textures(context.loader, {input}, iso_), {input})[0].frames;
    const Image& texture = frames[0].image;
    if (frames.size() > 1) {
      context.diagnostics.warn(
          fmt::format("{}: roads and rivers are not animated, so only the first of its {} frames is used",
                      input.path, frames.size()));
    }
    const SheetRecipe recipe = recipe_for(context, file_stem(input.path), texture.size());
    save_road_files(context, output_base(output, input), transition_sheet(texture, recipe), recipe.shape,
                    compression_);
  }

  std::optional<DrawnSheets> drawn_;
  std::optional<SheetLayout> asked_layout_;
  SheetLayout layout_ = SheetLayout::precedence;
  bool iso_ = false;
  EdgeKind edge_ = EdgeKind::hard;
  int seed_ = 0;
  std::optional<double> depth_;
  std::optional<double> width_;
  std::optional<double> roughness_;
  int variants_ = 1;
  TerrainColors outlines_{"outline"};
  TerrainColors shadows_{"shadow"};
  std::string mask_;
  Compression compression_ = Compression::fast;

  std::vector<Input> textures_;
  std::vector<std::string> names_;
};

}  // namespace

Command transitions_command() {
  return {.name = "transitions",
          .summary = "Make the tiles that blend terrains, or roads and rivers, from seamless textures",
          .example =
              "scanloom transitions water.png sand.png grass.png -o terrain --variants 4\n"
              "scanloom transitions dirt.png --layout road --iso -o roads",
          .inputs_name = "TERRAIN...",
          .inputs_help = "Seamless textures of one size, lowest precedence first",
          .output_help = "The folder for the tiles",
          .make = [] { return std::make_unique<TransitionsJob>(); }};
}

}  // namespace scanloom
