#include <fmt/format.h>

#include <cmath>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/conversion.hpp"
#include "scanloom/commands/tiles/tiles_input.hpp"
#include "scanloom/commands/tiles/tiles_output.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/console/fit_art.hpp"
#include "scanloom/ops/console/mock_up.hpp"
#include "scanloom/render/labels/misfit_preview.hpp"

namespace scanloom {
namespace {

constexpr std::string_view preview_ending = ".preview.png";

/// The inputs of one bank.
struct LoadedBank {
  BlockArt art;
  /// By input. Its pictures in `art` run from its `first_picture` to the next one's.
  std::vector<ConsoleArt> arts;
  std::vector<size_t> first_picture;
};

void place_pieces(const Grid<std::optional<TileEntry>>& entries, Size piece, Metasprite& frame) {
  for (int y = 0; y < entries.height(); ++y) {
    for (int x = 0; x < entries.width(); ++x) {
      if (const std::optional<TileEntry>& entry = entries[{x, y}])
        frame.pieces.push_back({frame.box.corner() + Point{x * piece.w, y * piece.h}, *entry});
    }
  }
}

void warn_of_crowded_frames(const std::string& path, const ConsoleArt& art, const ConsoleSystem& system,
                            Diagnostics& diagnostics) {
  for (size_t number = 0; number < art.frames.size(); ++number) {
    std::map<int, int> by_line;
    int on_a_line = 0;
    for (const SpritePiece& piece : art.frames[number].pieces)
      on_a_line = std::max(on_a_line, ++by_line[piece.at.y]);
    const int64_t count = std::ssize(art.frames[number].pieces);
    if (count <= system.sprites.most && on_a_line <= system.sprites.most_on_a_line) continue;
    return diagnostics.warn(fmt::format(
        "{}: frame {}: it takes {} hardware sprites, {} on one line, and the {} shows {}, {} on one line; "
        "cut a sheet into its frames with --grid",
        path, number, count, on_a_line, system.title, system.sprites.most, system.sprites.most_on_a_line));
  }
}

void warn_of_equal_identifiers(const std::vector<Input>& inputs, Diagnostics& diagnostics) {
  std::map<std::string, std::string> first_with;
  for (const Input& input : inputs) {
    const auto [first, is_new] =
        first_with.try_emplace(c_identifier(without_extension(input.name)), input.path);
    if (is_new) continue;
    diagnostics.warn(fmt::format("{}: its names in source code start with {}, as those of {} do; rename one",
                                 input.path, first->first, first->second));
  }
}

/// `errors` is empty unless the art was changed to fit.
void report_fit(const std::string& path, const FittedArt& fitted, std::span<const FitError> errors,
                const ConsoleTarget& target, Report& report) {
  const int tiles = fitted.bank.tile_count(target);
  Json json = Json::object({{"input", path},
                            {"tiles", tiles},
                            {"palettes", fitted.bank.palettes.size()},
                            {"kept_indices", fitted.kept_indices}});
  FitError sum;
  for (const FitError& error : errors) sum += error;
  if (sum.squared > 0) {
    const double psnr = std::round(1000 * std::log10(3.0 * 255 * 255 * static_cast<double>(sum.pixels) /
                                                     static_cast<double>(sum.squared))) /
                        100;
    json.add("changed", sum.changed);
    json.add("psnr", psnr);
    report.text += fmt::format("{}: reduced to {} and {}: {} of {} pixels changed, PSNR {:.2f} dB\n", path,
                               counted(std::ssize(fitted.bank.palettes), "sub-palette"),
                               counted(tiles, "tile"), sum.changed, sum.pixels, psnr);
  }
  report.json.find("pictures")->push(std::move(json));
}

MarkedPicture marked_picture(const BlockArt& art, const BlockPicture& picture, const Bytes& to_blame) {
  MarkedPicture marked{Image(ImageLayout{picture.size})};
  const Size size = art.layout.size;
  for (int y = 0; y < picture.blocks.height(); ++y) {
    for (int x = 0; x < picture.blocks.width(); ++x) {
      const uint32_t block = picture.blocks[{x, y}];
      if (block == no_block) continue;
      const Rect area = Rect::at({x * size.w, y * size.h}, size);
      paste(to_rgba(Image(art.layout, Bytes(art.blocks[block].begin(), art.blocks[block].end()))),
            marked.image, area.corner());
      if (to_blame[block] != 0) marked.marks.push_back(intersect(area, Rect::of(picture.size)));
    }
  }
  return marked;
}

class TilesJob : public Job {
 public:
  void declare(Options& options) override { options_.declare(options); }

  Plan plan(Context& context) override {
    options_.validate(output);
    if (options_.system != nullptr) rules_ = options_.load_rules(context.loader);
    const std::vector<Input> found = list_inputs(context.files);
    if (options_.writes_source()) warn_of_equal_identifiers(found, context.diagnostics);
    Plan plan;
    if (!options_.shared.empty()) {
      add_items(plan, join_path(output, options_.shared), options_.shared, found, std::nullopt);
      return plan;
    }
    std::string key;
    for (const std::vector<Rgba>* colors : {&rules_.given, &rules_.target.master})
      key += palette_key({*colors});
    for (const Input& input : found)
      add_items(plan, input.path, without_extension(input.name), {input}, input.name + '\n' + key);
    return plan;
  }

 private:
  /// A folder's previews are outputs of an earlier run, unless they are all that is given.
  [[nodiscard]] std::vector<Input> list_inputs(Files& files) const {
    std::vector<Input> found = files.expand(inputs, extensions_of({AssetKind::image, AssetKind::map}));
    const auto is_preview = [](const Input& input) { return input.path.ends_with(preview_ending); };
    if (!std::ranges::all_of(found, is_preview)) std::erase_if(found, is_preview);
    if (options_.level.empty()) return found;
    for (Input& input : found)
      input.name.insert(without_extension(input.name).size(), "-" + safe_file_name(options_.level));
    return found;
  }

  void add_items(Plan& plan, const std::string& item, const std::string& name,
                 const std::vector<Input>& group, const std::optional<std::string>& key) const {
    plan.items.push_back({item,
                          [=, this](Context& context) {
                            options_.system != nullptr ? write_bank(context, name, group)
                                                       : write_mock_up(context, name, group);
                          },
                          key});
    // A preview is an item of its own, so that it is written when the art does not fit.
    if (!options_.preview.empty())
      plan.items.push_back({preview_path(group.front()),
                            [=, this](Context& context) { write_previews(context, group); }, key});
  }

  [[nodiscard]] std::string preview_path(const Input& input) const {
    return output_base(options_.preview, input).append(preview_ending);
  }

  [[nodiscard]] LoadedBank load_bank(Context& context, const std::vector<Input>& group) const {
    const bool mock_up = options_.system == nullptr;
    const Size cell = mock_up ? options_.tile.value_or(Size{}) : rules_.target.pattern();
    std::vector<TilesInput> loaded(group.size());
    throw_all(read_each(context, group,
                        [&](Loader& loader, size_t i) {
                          loaded[i] = load_tiles_input(loader, group[i].path, options_, cell,
                                                       mock_up ? cell : rules_.target.block());
                        }),
              "no bank is made");
    std::vector<CutPicture> pictures;
    std::vector<ConsoleArt> arts;
    std::vector<size_t> first_picture{0};
    for (TilesInput& input : loaded) {
      std::ranges::move(input.pictures, std::back_inserter(pictures));
      arts.push_back(std::move(input.art));
      first_picture.push_back(pictures.size());
    }
    return {join_cut_pictures(std::move(pictures), mock_up            ? 1
                                                   : options_.sprites ? 128
                                                                      : 0),
            std::move(arts), std::move(first_picture)};
  }

  void write_bank(Context& context, const std::string& name, const std::vector<Input>& group) const {
    LoadedBank loaded = load_bank(context, group);
    if (loaded.art.blocks.size() == 0) throw Error("every pixel is transparent, so there are no sprites");
    const FittedArt fitted = fit_art(loaded.art, rules_, context.workers);
    if (fitted.misfit) throw Error(fitted.misfit->error);
    for (const std::string& warning : fitted.warnings) context.diagnostics.warn(warning);
    NamedBank named{name, fitted.bank};
    context.report.json.add("pictures", Json::array());
    for (size_t i = 0; i < group.size(); ++i) {
      ConsoleArt& art = loaded.arts[i];
      const size_t first = loaded.first_picture[i];
      for (size_t frame = 0; frame < art.frames.size(); ++frame)
        place_pieces(fitted.pictures[first + frame], rules_.target.pattern(), art.frames[frame]);
      if (!options_.sprites) {
        art.cells = Grid<TileEntry>(fitted.pictures[first].size());
        std::ranges::transform(fitted.pictures[first].cells(), art.cells.cells().begin(),
                               [](const auto& entry) { return entry.value_or(TileEntry{}); });
      }
      warn_of_crowded_frames(group[i].path, art, *options_.system, context.diagnostics);
      const std::span<const FitError> errors = fitted.errors;
      report_fit(group[i].path, fitted,
                 errors.empty() ? errors : errors.subspan(first, loaded.first_picture[i + 1] - first),
                 rules_.target, context.report);
      named.arts.push_back({group[i].path, without_extension(group[i].name), std::move(art)});
    }
    save_console_files(context.files, output, named, rules_.target, options_);
  }

  void write_previews(Context& context, const std::vector<Input>& group) const {
    Diagnostics warned_already;
    Context quiet{context.files, context.loader, context.workers, warned_already, context.report};
    std::optional<LoadedBank> loaded;
    try {
      loaded = load_bank(quiet, group);
    } catch (const Error&) {
      return;  // The bank's own item reports it.
    }
    FitRules exact = rules_;
    exact.reduce = false;
    const BlockArt& art = loaded->art;
    Bytes to_blame(art.blocks.size());
    if (const std::optional<Misfit> misfit = fit_art(art, exact, context.workers).misfit) {
      for (const uint32_t block : misfit->blocks) to_blame[block] = 1;
    }
    for (size_t i = 0; i < group.size(); ++i) {
      std::vector<MarkedPicture> pictures;
      for (size_t at = loaded->first_picture[i]; at < loaded->first_picture[i + 1]; ++at)
        pictures.push_back(marked_picture(art, art.pictures[at], to_blame));
      save_png(context.files, context.workers, preview_path(group[i]), draw_misfit_preview(pictures),
               options_.compression);
    }
  }

  void write_mock_up(Context& context, const std::string& name, const std::vector<Input>& group) const {
    MockUp made = mock_up_to_maps(load_bank(context, group).art, options_.keep_duplicates, !options_.no_flip);
    const std::string sheet_path = join_path(output, name + ".tiles.png");
    save_png(context.files, context.workers, sheet_path, made.sheet, options_.compression);
    Json pictures = Json::array();
    for (size_t i = 0; i < group.size(); ++i) {
      const std::string path = output_base(output, group[i]) + ".tmx";
      Tileset& tileset = made.maps[i].tilesets.front().tileset;
      tileset.name = file_name(name);
      tileset.image.path = context.files.reference(path, sheet_path);
      write_unless_foreign(context.files, path,
                           encode_tiled_map(made.maps[i], TiledSyntax::xml, /*compressed=*/true),
                           group[i].path, ".tiles.png");
      pictures.push(Json::object({{"input", group[i].path}, {"tiles", made.tiles}}));
    }
    context.report.json.add("pictures", std::move(pictures));
  }

  TilesOptions options_;
  FitRules rules_;
};

}  // namespace

Command tiles_command() {
  return {.name = "tiles",
          .summary = "Turn pictures, maps and sprites into a console's tiles, maps and sub-palettes",
          .example =
              "scanloom tiles title.png --system gbc -o build/gbc --to c\n"
              "scanloom tiles town.tmx inn.tmx --system snes --shared town --screenblocks -o build/snes\n"
              "scanloom tiles hero.aseprite --system gba --sprites 16x16 -o build/gba\n"
              "scanloom tiles mockup.png --tile 16x16 -o maps",
          .inputs_name = "INPUT...",
          .inputs_help = "Pictures, maps, scenes or atlases; folders or globs",
          .output_help = "A folder",
          .make = [] { return std::make_unique<TilesJob>(); }};
}

}  // namespace scanloom
