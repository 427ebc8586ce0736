#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/map/map_outputs.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/ldtk.hpp"

namespace scanloom {
namespace {

using MapTarget = MapOutputOptions::Format;

const std::vector<std::string_view>& map_target_names() {
  static const std::vector<std::string_view> names{"tmx", "tmj", "ldtk", "csv", "bin", "c"};
  return names;
}

class MapJob : public Job {
 public:
  void declare(Options& options) override {
    options.choice("to", target_, map_target_names(), "The format when -o is a folder (default tmx)");
    declare_level(options, loading_.level);
    options.flag("rules", loading_.run_rules, "Work out an LDtk project's auto layers afresh");
    options.only_for(Need::ldtk, "no input is an LDtk project");
    declare_layer_data(options, saving_.writing);
    declare_embed_tilesets(options, saving_.embed_tilesets);
    options.flag("detach-templates", detach_templates_, "Copy what templates say into their objects");
    options.add_choice("cell-bits", {"8", "16", "32"}, "The size of a cell in an array (default 32)",
                       [this](size_t index) { cell_bits_ = 8 << index; });
    declare_compression(options, saving_.compression);
  }

  Plan plan(Context& context) override {
    choose_format();
    if (!saving_.is_tiled() && (saving_.writing.layer_data || saving_.embed_tilesets || detach_templates_))
      throw Error::usage("--layer-data, --embed-tilesets and --detach-templates are for tmx and tmj");
    if (cell_bits_ && (saving_.is_tiled() || saving_.format == MapTarget::ldtk))
      throw Error::usage("--cell-bits is for csv, bin and c");
    if (saving_.format == MapTarget::ldtk && !loading_.level.empty() && !loading_.run_rules)
      context.diagnostics.warn(
          "--level changes nothing without --rules, since a project is written with all its levels");
    saving_.cell_bits = cell_bits_.value_or(saving_.cell_bits);
    loading_.templates = saving_.is_tiled() && !detach_templates_ ? Templates::kept : Templates::applied;
    const std::vector<Input> found = context.files.expand(inputs, extensions_of({AssetKind::map}));
    check_one_input_for_file(context.files, output, found);
    Plan plan = plan_each(found, [this](Context& item, const Input& input) { convert(item, input); });
    if (names_a_file(output) || std::ranges::none_of(found, [](const Input& input) {
          return file_extension(input.path) == ".world";
        }))
      return plan;
    saving_.first_input = found.front().path;
    for (const Input& input : found)
      saving_.converted[context.files.reference(saving_.first_input, input.path)] =
          output_base(output, input);
    // What a world writes now depends on the other inputs.
    for (Item& item : plan.items) {
      if (file_extension(item.name) == ".world") item.key.reset();
    }
    return plan;
  }

 private:
  [[nodiscard]] bool names_a_world() const { return file_extension(output) == ".world"; }

  void choose_format() {
    saving_.format = target_.value_or(MapTarget::tmx);
    if (names_a_world() && !saving_.is_tiled()) throw Error::usage("a .world holds tmx or tmj maps");
    if (!names_a_file(output) || names_a_world()) return;
    const std::string extension = file_extension(output);
    const auto named =
        std::ranges::find(map_target_names(), extension == ".json" ? "tmj" : extension.substr(1));
    if (named == map_target_names().end()) {
      throw Error::usage("map cannot write " + extension)
          .in(output)
          .hint("name a .tmx, .tmj, .world, .ldtk, .csv, .bin or .c file, or end a folder's name with /");
    }
    saving_.format = static_cast<MapTarget>(named - map_target_names().begin());
    if (target_ && target_ != saving_.format) throw Error::usage("--to disagrees with -o " + output);
  }

  /// Most of a project is its auto tiles, which need not be read when they are all to be replaced.
  [[nodiscard]] Identity identify_input(ByteView bytes, const std::string& path) const {
    const MapFormat* const named = map_format_for(file_extension(path));
    if (!loading_.run_rules || !loading_.level.empty() || named == nullptr ||
        named->family != MapFormat::Family::ldtk)
      return identify(bytes, path);
    return {.kind = AssetKind::map, .map = named, .json = Json::parse_without(bytes, "autoLayerTiles")};
  }

  void convert(Context& context, const Input& input) const {
    const Bytes bytes = context.files.read(input.path);
    Identity found = identify_input(bytes, input.path);
    if (found.kind != AssetKind::map) throw found.is_not("a Tiled map, a Tiled world or an LDtk project");
    const bool of_ldtk = found.map->family == MapFormat::Family::ldtk;
    if (of_ldtk) context.diagnostics.note(Need::ldtk);
    const std::string base = output_base(output, input);
    const std::string extension =
        names_a_file(output) && !names_a_world()
            ? output.substr(base.size())
            : fmt::format(".{}", map_target_names()[static_cast<size_t>(saving_.format)]);
    if (saving_.format == MapTarget::ldtk) {
      if (!of_ldtk) throw Error("only an LDtk project can be written as one").hint("write tmx or tmj");
      return copy_project(context.loader, input.path, take_document(found, bytes), base + extension);
    }
    World world = load_world(context.loader, input.path, bytes, std::move(found), loading_);
    world.several |= names_a_world();
    // Whoever has the rules run has asked for their tiles.
    if (loading_.run_rules) world.ruled_layers.clear();
    if (world.several && names_a_file(output) && !names_a_world()) {
      std::vector<std::string> names;
      for (const PlacedMap& placed : world.maps) names.push_back(placed.name);
      throw Error(fmt::format("it holds {} ({}), and -o names one file",
                              counted(std::ssize(names), of_ldtk ? "level" : "map"), listed(names, 5)))
          .hint(fmt::format("choose one with --level, or give -o a folder{}",
                            saving_.is_tiled() ? " or a .world" : ""));
    }
    save_world(context, input.path, std::move(world), base, extension, saving_);
  }

  /// Each level is made into a map only so that a lost tileset or tile is found now.
  void copy_project(Loader& loader, const std::string& path, Json document, const std::string& target) const {
    LdtkSource source(loader, path, std::move(document));
    for (const size_t position : source.levels_named(loading_.level)) {
      LdtkLevel level = source.level(position);
      if (loading_.run_rules) {
        source.run_rules(level);
        source.store_tiles(position, level);
      }
      level.background.reset();
      source.map_of(std::move(level));
    }
    source.save(target);
  }

  std::optional<MapTarget> target_;
  std::optional<int> cell_bits_;
  bool detach_templates_ = false;
  WorldOptions loading_;
  MapOutputOptions saving_;
};

}  // namespace

Command map_command() {
  return {
      .name = "map",
      .summary = "Convert Tiled maps and worlds and LDtk projects: to each other, to CSV, to binary or to C",
      .example =
          "scanloom map town.tmx -o web/town.tmj --embed-tilesets\n"
          "scanloom map game.ldtk --to tmj -o web/\n"
          "scanloom map generated.ldtk --rules -o finished.ldtk\n"
          "scanloom map maps --to c --cell-bits 16 -o src/maps",
      .inputs_name = "INPUT...",
      .inputs_help = "Tiled maps and worlds, and LDtk projects; folders or globs",
      .output_help = "A .tmx, .tmj, .world, .ldtk, .csv, .bin or .c file, or a folder",
      .make = [] { return std::make_unique<MapJob>(); }};
}

}  // namespace scanloom
