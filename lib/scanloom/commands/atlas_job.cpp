#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/frame_inputs.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sheet/tag_order.hpp"
#include "scanloom/ops/sheet/atlas_frames.hpp"
#include "scanloom/ops/sheet/atlas_pages.hpp"
#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {
namespace {

/// `center` and `bottom` stay exact fractions, which whole pixels cannot give on an odd side.
void set_atlas_anchor(const AnchorOption& anchor, AtlasRules& rules) {
  if (anchor.kind == AnchorOption::Kind::pixel) rules.anchor = anchor.pixel;
  if (anchor.kind == AnchorOption::Kind::center) rules.pivot = Pivot{0.5, 0.5};
  if (anchor.kind == AnchorOption::Kind::bottom) rules.pivot = Pivot{0.5, 1};
  rules.unanchored = anchor.kind == AnchorOption::Kind::none;
}

/// `--animation NAME=A-B`
struct AnimationRange {
  std::string name;
  int first = 0;
  int last = 0;
};

AnimationRange animation_range_value(const std::string& value) {
  const size_t equals = value.find('=');
  const std::string name(trim(value.substr(0, equals)));
  const std::string range = equals == std::string::npos ? "" : value.substr(equals + 1);
  std::vector<int> ends;
  for (const std::string_view end : split(range, '-'))
    ends.push_back(
        static_cast<int>(std::clamp<int64_t>(parse_integer(trim(end)).value_or(-1), -1, INT32_MAX)));
  if (name.empty() || ends.empty() || ends.size() > 2 || std::ranges::count(ends, -1) > 0) {
    throw Error(
        fmt::format("expected a name and frames counted from 0, such as walk=4-7, found \"{}\"", value));
  }
  return {name, ends.front(), ends.back()};
}

/// It takes the place of the sprite's own tag of that name.
void add_animation(const AnimationRange& range, Sprite& sprite) {
  if (const int highest = std::max(range.first, range.last); highest >= std::ssize(sprite.frames)) {
    throw Error(fmt::format("--animation {} names frame {}, and there {} {}", range.name, highest,
                            sprite.frames.size() == 1 ? "is" : "are",
                            counted(std::ssize(sprite.frames), "frame")))
        .hint(sprite.frames.size() == 1 ? "cut a sheet into frames with --grid" : "they count from 0");
  }
  std::erase_if(sprite.tags, [&](const Tag& tag) { return tag.name == range.name; });
  const auto [from, to] = std::minmax(range.first, range.last);
  sprite.tags.push_back(tag_of_range(
      range.name, from, to, range.first > range.last ? TagDirection::reverse : TagDirection::forward, 0));
}

void cut_into_cells(Size cell, AtlasSource& source, Diagnostics& warnings) {
  Sprite& sprite = source.sprite;
  if (!sprite.tags.empty() || !sprite.slices.empty())
    warnings.warn(source.file + ": its tags and slices describe whole frames, so --grid leaves them out");
  sprite = {cut_grid(sprite.frames, cell)};
  for (int i = 0; i < std::ssize(sprite.frames); ++i)
    sprite.frames[i].name = series_stem(file_name(source.name), i + 1);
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
    save_png(context.files, context.workers, image_path, *sheet.rows, compression);
    context.files.write(base + ".json", as_bytes(encode_atlas_page(sheet.page).dump()));
    pages.push(Json::object({{"image", image_path},
                             {"width", sheet.rows->layout().size.w},
                             {"height", sheet.rows->layout().size.h},
                             {"frames", sheet.page.frames.size()}}));
  }
  context.report.json.add("pages", std::move(pages));
}

class AtlasJob : public Job {
 public:
  void declare(Options& options) override {
    sprites_.declare(options);
    options.size("grid", grid_, "Cut each picture into cells of this size, numbered by rows from 1");
    Option& animation = options.add("animation", Option::Type::text, "NAME=A-B",
                                    "Name a run of each input's frames, counted from 0");
    animation.set = [this](const std::string& value) { animations_.push_back(animation_range_value(value)); };
    animation.repeats = true;
    options.flag("full-names", full_names_, "Name every tag's animation after its file, as player/idle");
    options.flag("trim", rules_.trim, "Leave out each frame's transparent margin");
    options.integer("padding", rules_.packing.padding, 0, limits::atlas_margin,
                    "Pixels between frames (default 1)");
    options.integer("extrude", rules_.extrude, 0, limits::atlas_margin,
                    "Repeat each frame's edge pixels this many times");
    options.integer("max-size", rules_.packing.max_side, 1, limits::atlas_side,
                    "The longest side of a page; the rest goes on further pages (default 4096)");
    options.flag("power-of-two", rules_.packing.power_of_two, "Make each page's sides powers of two");
    anchor_.declare(options, /*may_be_none=*/true);
    options.integer("duration", rules_.duration, 1, limits::coordinate,
                    "Milliseconds for frames that have no duration of their own (default 100)");
    options.only_for(Need::frame_duration, "every frame has a duration of its own");
    options.flag("numeric-keys", numeric_keys_,
                 "Key the frames 0, 1, ..., as Phaser's Aseprite loader wants");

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
    for (const AnimationRange& range : animations_) {
      if (std::ranges::count(animations_, range.name, &AnimationRange::name) > 1)
        throw Error::usage(fmt::format("--animation {} is given twice", range.name)).hint("rename one");
    }
    set_atlas_anchor(anchor_, rules_);
    const auto run = [this, sheet_path](Context& item) { build(item, sheet_path); };
    return sources_.plan(context, inputs, {sheet_path, run});
  }

 private:
  void build(Context& context, const std::string& sheet_path) {
    sprites_.prepare(context.loader, reading_.pal_bits);
    std::vector<std::vector<SpritePart>> files = sources_.load(context, reading_, sprites_);
    Diagnostics warnings;
    const double scale = common_scale(files, warnings);
    Sprite sprite = gather_atlas_frames(sources_of(std::move(files), context.diagnostics),
                                        file_stem(sheet_path), full_names_, warnings);
    if (std::ranges::count(sprite.frames, 0, &Frame::duration) > 0) warnings.note(Need::frame_duration);
    unify_frame_pixels(sprite.frames, warnings);
    if (rules_.trim && sprites_.transparent) {
      for (Frame& frame : sprite.frames) frame.image = with_one_transparent_index(std::move(frame.image));
    }
    if (const Image& first = sprite.frames[0].image;
        rules_.trim && first.indexed() && !first.palette().transparent_index()) {
      warnings.warn(
          "no index is transparent, so --trim leaves every frame whole; name one with --transparent");
    }

    if (numeric_keys_) {
      for (size_t i = 0; i < sprite.frames.size(); ++i) sprite.frames[i].name = std::to_string(i);
    }
    std::vector<AtlasSheet> sheets = pack_atlas(sprite, rules_);
    if (numeric_keys_ && sheets.size() > 1) {
      throw Error(
          fmt::format("the frames take {} pages, and --numeric-keys is for loaders of one", sheets.size()))
          .hint("raise --max-size");
    }
    if (const std::vector<std::string> split_up = animations_across_pages(sheets); !split_up.empty()) {
      warnings.warn(
          fmt::format("PixiJS finds an animation's frames on one page only, and these have theirs on "
                      "several: {}; raise --max-size",
                      listed(split_up, 4)));
    }
    context.diagnostics.add_for_file(sheet_path, warnings);
    for (AtlasSheet& sheet : sheets) sheet.page.scale = scale;
    save_atlas(context, sheet_path, std::move(sheets), compression_);
  }

  /// A sheet has one `meta.scale`, by which PixiJS sizes all its frames. Where the inputs differ, it is 1.
  [[nodiscard]] double common_scale(const std::vector<std::vector<SpritePart>>& files,
                                    Diagnostics& warnings) const {
    const auto scale_of = [&](size_t file) { return files[file].front().scale; };
    for (size_t file = 1; file < files.size(); ++file) {
      if (scale_of(file) == scale_of(0)) continue;
      warnings.warn(
          fmt::format("{} has a meta.scale of {} and {} of {}, so PixiJS will draw some frames at another "
                      "size than before; pack them apart",
                      sources_.files()[0].path, scale_of(0), sources_.files()[file].path, scale_of(file)));
      return 1;
    }
    return scale_of(0);
  }

  [[nodiscard]] std::vector<AtlasSource> sources_of(std::vector<std::vector<SpritePart>> files,
                                                    Diagnostics& warnings) const {
    std::vector<AtlasSource> sources;
    for (size_t file = 0; file < files.size(); ++file) {
      for (SpritePart& part : files[file]) {
        const Input input = part_input(sources_.files()[file], part);
        AtlasSource source{input.path, without_extension(input.name), std::move(part.sprite),
                           !part.name.empty()};
        in_file(input.path, [&] {
          if (grid_) cut_into_cells(*grid_, source, warnings);
          for (const AnimationRange& range : animations_) add_animation(range, source.sprite);
        });
        sources.push_back(std::move(source));
      }
    }
    return sources;
  }

  SpriteOptions sprites_;
  std::optional<Size> grid_;
  std::vector<AnimationRange> animations_;
  bool full_names_ = false;
  AtlasRules rules_;
  AnchorOption anchor_;
  bool numeric_keys_ = false;
  Compression compression_ = Compression::fast;

  ImageReadOptions reading_;
  FrameInputs sources_;
};

}  // namespace

Command atlas_command() {
  return {.name = "atlas",
          .summary = "Pack frames into a sheet, with JSON that PixiJS and Phaser load",
          .example =
              "scanloom atlas art -o sheet.png --trim --anchor bottom\n"
              "scanloom atlas hero.aseprite props.json -o sheet.png --anchor none --extrude 1\n"
              "scanloom atlas hero.png -o sheet.png --grid 32x32 --animation walk=4-7 --anchor center",
          .inputs_name = "INPUT...",
          .inputs_help = "Images, sprites, tileset or atlas JSON files, folders or quoted globs",
          .output_help = "The sheet's PNG file; its JSON is written beside it",
          .make = [] { return std::make_unique<AtlasJob>(); }};
}

}  // namespace scanloom
