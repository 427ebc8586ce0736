#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/conversion.hpp"
#include "scanloom/commands/frame_inputs.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/atlas_frames.hpp"
#include "scanloom/ops/sheet/atlas_pages.hpp"

namespace scanloom {
namespace {

/// `center` and `bottom` stay exact fractions, which whole pixels cannot give on an odd side.
void set_atlas_anchor(const AnchorOption& anchor, AtlasRules& rules) {
  if (anchor.kind == AnchorOption::Kind::pixel) rules.anchor = anchor.pixel;
  if (anchor.kind == AnchorOption::Kind::center) rules.pivot = Pivot{0.5, 0.5};
  if (anchor.kind == AnchorOption::Kind::bottom) rules.pivot = Pivot{0.5, 1};
}

/// `sheet`, `sheet-2`, `sheet-3`, ...
std::string atlas_page_base(const std::string& sheet_path, size_t page) {
  return without_extension(sheet_path) + (page == 0 ? "" : fmt::format("-{}", page + 1));
}

void save_atlas(Context& context, const std::string& sheet_path, std::vector<AtlasSheet> sheets,
                Compression compression) {
  for (size_t page = 1; page < sheets.size(); ++page) {
    sheets[0].page.other_pages.push_back(file_name(atlas_page_base(sheet_path, page)) + ".json");
  }
  Json pages = Json::array();
  for (size_t page = 0; page < sheets.size(); ++page) {
    AtlasSheet& sheet = sheets[page];
    const std::string base = atlas_page_base(sheet_path, page);
    const std::string image_path = page == 0 ? sheet_path : base + ".png";
    sheet.page.image = file_name(image_path);
    save_png(context.files, context.workers, image_path, sheet.image, compression);
    context.files.write(base + ".json", as_bytes(encode_atlas_page(sheet.page).dump()));
    pages.push(Json::object({{"image", image_path},
                             {"width", sheet.image.width()},
                             {"height", sheet.image.height()},
                             {"frames", sheet.page.frames.size()}}));
  }
  context.report.json.add("pages", std::move(pages));
}

class AtlasJob : public Job {
 public:
  void declare(Options& options) override {
    options.flag("trim", rules_.trim, "Leave out each frame's transparent margin");
    options.integer("padding", rules_.packing.padding, 0, limits::atlas_margin,
                    "Pixels between frames (default 1)");
    options.integer("extrude", rules_.extrude, 0, limits::atlas_margin,
                    "Repeat each frame's edge pixels this many times");
    options.integer("max-size", rules_.packing.max_side, 1, limits::atlas_side,
                    "The longest side of a page; the rest goes on further pages (default 4096)");
    options.flag("power-of-two", rules_.packing.power_of_two, "Make each page's sides powers of two");
    anchor_.declare(options);
    options.integer("duration", rules_.duration, 1, limits::coordinate,
                    "Milliseconds for frames that have no duration of their own (default 100)");
    options.only_for(Need::frame_duration, "every frame has a duration of its own");
    options.flag("numeric-keys", numeric_keys_,
                 "Key the frames 0, 1, ..., as Phaser's Aseprite loader wants");
    declare_transparent(options, transparent_);
    declare_spr_palette(options, reading_);
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    const std::string sheet_path = names_a_file(output) ? output : join_path(output, "atlas.png");
    if (file_extension(sheet_path) != ".png") {
      throw Error::usage(fmt::format("-o {} must end in .png", output))
          .hint("the JSON is written beside the sheet");
    }
    if (int& side = rules_.packing.max_side; rules_.packing.power_of_two) {
      side = static_cast<int>(std::bit_floor(static_cast<unsigned>(side)));
    }
    set_atlas_anchor(anchor_, rules_);
    const auto run = [this, sheet_path](Context& item) { build(item, sheet_path); };
    return sources_.plan(context, inputs, {sheet_path, run});
  }

 private:
  void build(Context& context, const std::string& sheet_path) {
    Sprite sprite = gather_atlas_frames(load_sources(context), file_stem(sheet_path));
    Diagnostics warnings;
    if (std::ranges::count(sprite.frames, 0, &Frame::duration) > 0) warnings.note(Need::frame_duration);
    unify_frame_pixels(sprite.frames, warnings);
    if (rules_.trim && transparent_) {
      for (Frame& frame : sprite.frames) frame.image = with_one_transparent_index(std::move(frame.image));
    }
    if (const Image& first = sprite.frames[0].image;
        rules_.trim && first.indexed() && !first.palette().transparent_index()) {
      warnings.warn(
          "no index is transparent, so --trim leaves every frame whole; name one with --transparent");
    }
    context.diagnostics.add_for_file(sheet_path, warnings);
    if (numeric_keys_) {
      for (size_t i = 0; i < sprite.frames.size(); ++i) sprite.frames[i].name = std::to_string(i);
    }
    std::vector<AtlasSheet> sheets = pack_atlas(sprite, rules_);
    if (numeric_keys_ && sheets.size() > 1) {
      throw Error(
          fmt::format("the frames take {} pages, and --numeric-keys is for loaders of one", sheets.size()))
          .hint("raise --max-size");
    }
    save_atlas(context, sheet_path, std::move(sheets), compression_);
  }

  std::vector<AtlasSource> load_sources(Context& context) {
    std::vector<AtlasSource> sources;
    for (Sprite& sprite : sources_.load(context, reading_)) {
      const Input& input = sources_.files()[sources.size()];
      sprite.frames = in_file(input.path, [&] {
        return with_key_applied(std::move(sprite.frames), transparent_, input.path, context.diagnostics);
      });
      sources.push_back({input.path, without_extension(input.name), std::move(sprite)});
    }
    return sources;
  }

  AtlasRules rules_;
  AnchorOption anchor_;
  bool numeric_keys_ = false;
  Compression compression_ = Compression::fast;
  std::optional<ColorKey> transparent_;
  ImageReadOptions reading_;
  FrameInputs sources_;
};

}  // namespace

Command atlas_command() {
  return {.name = "atlas",
          .summary = "Pack frames into a sheet, with JSON that PixiJS and Phaser load",
          .example =
              "scanloom atlas art -o sheet.png --trim --anchor bottom\n"
              "scanloom atlas hero.aseprite props.json -o sheet.png --extrude 1 --power-of-two",
          .inputs_name = "INPUT...",
          .inputs_help = "Images, sprites, tileset or atlas JSON files, folders or quoted globs",
          .output_help = "The sheet's PNG file; its JSON is written beside it",
          .make = [] { return std::make_unique<AtlasJob>(); }};
}

}  // namespace scanloom
