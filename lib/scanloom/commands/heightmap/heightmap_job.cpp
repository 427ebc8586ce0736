// Two rounds. The first scans each picture and writes its heights and exports. Only then are the CRCs
// known, so the second has one item for each CRC: it names the records and previews in input order, whatever
// the number of threads, and writes the heightmaps' JSON.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/heightmap/records.hpp"
#include "scanloom/formats/heightmap/exports.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/ops/heightmap/block_mesh.hpp"
#include "scanloom/ops/heightmap/height_export.hpp"
#include "scanloom/ops/heightmap/paint.hpp"
#include "scanloom/ops/heightmap/scan.hpp"

namespace scanloom {
namespace {

/// Which of a heightmap's optional files to write, and how.
struct HeightmapExports {
  bool png16 = false;
  bool r16 = false;
  bool glb = false;
  bool image = false;
  /// Samples a side of png16 and r16, and the most blocks a side of glb.
  std::optional<int> resample = {};
  /// Of png16 and r16.
  bool flip_rows = false;
  Compression compression = Compression::fast;
};

/// Scans a heightmap, and writes its heights and exports to `base` plus each one's extension.
HeightmapScan save_heightmap_files(Files& files, Workers& workers, const std::string& base,
                                   RowSource& picture, const HeightmapExports& exports, double height_scale) {
  const Size size = picture.layout().size;
  const auto heights = png_sink(files, base + ".height.png", {size, PixelKind::grey}, exports.compression);
  const auto image =
      exports.image ? png_sink(files, base + ".png", picture.layout(), exports.compression) : nullptr;
  HeightmapScan scan = scan_heightmap(
      picture, {exports.glb, exports.png16 || exports.r16, heights.get(), image.get()}, workers);

  if (exports.glb) {
    const QuadSource mesh =
        block_mesh(std::exchange(scan.colors, {}), height_scale, exports.resample, limits::mesh_triangles);
    write_glb(mesh, files.create(base + ".glb"));
  }
  const auto fine_heights = [&] {
    const Size exported = exports.resample ? Size{*exports.resample, *exports.resample} : size;
    return exported_heights(scan.fine_heights, exported, exports.flip_rows);
  };
  if (exports.png16) save_png(files, workers, base + ".height16.png", *fine_heights(), exports.compression);
  if (exports.r16) write_r16(*fine_heights(), files.create(base + ".r16"));
  return scan;
}

void add_heightmap_exports(const std::string& list, HeightmapExports& exports) {
  const std::map<std::string, bool*> flags{
      {"png16", &exports.png16}, {"r16", &exports.r16}, {"glb", &exports.glb}, {"image", &exports.image}};
  for (const std::string_view word : split(list, ',')) {
    const auto found = flags.find(lower_case(trim(word)));
    if (found == flags.end()) {
      throw Error(fmt::format("\"{}\" is not an export", word))
          .hint(suggest(word, {"png16", "r16", "glb", "image"}));
    }
    *found->second = true;
  }
}

Paint paint_value(const std::string& value) {
  if (split(value, ',').size() != 3) {
    throw Error(fmt::format("expected X,Y,COLOR such as 3,4,#ff0000, found \"{}\"", value));
  }
  const size_t last_comma = value.rfind(',');
  return {Options::point_value(value.substr(0, last_comma)),
          Options::color_value(std::string(trim(std::string_view(value).substr(last_comma + 1))))};
}

double aspect_value(const std::string& value) {
  const size_t divider = value.find_first_of("/:");
  const double width = parse_number(value.substr(0, divider)).value_or(0);
  const double height =
      divider == std::string::npos ? 1 : parse_number(value.substr(divider + 1)).value_or(0);
  if (height > 0 && width >= height / 1000 && width <= height * 1000) return width / height;
  throw Error(
      fmt::format("expected a ratio from 0.001 to 1000, such as 1.5, 4/3 or 16:9, found \"{}\"", value));
}

/// Carries previews from the first round to the second, by the picture's hash. One that is not here, as there
/// was no room or a build skipped its first round, is made from the picture again.
class PreviewStore {
 public:
  void keep(const std::string& hash, Image preview) {
    const std::lock_guard lock(mutex_);
    if (previews_.size() < capacity) previews_.emplace(hash, std::move(preview));
  }
  std::optional<Image> take(const std::string& hash) {
    const std::lock_guard lock(mutex_);
    auto node = previews_.extract(hash);
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
  }

 private:
  static constexpr size_t capacity = 1024;

  std::mutex mutex_;
  std::map<std::string, Image> previews_;
};

struct ScannedHeightmap {
  Input input;
  HeightmapDescription description;
};

/// A note is the heightmap's description on one line, then its input's name.
ScannedHeightmap read_survey_note(const Note& note) {
  const size_t line_end = note.text.find('\n');
  return {{note.item, note.text.substr(line_end + 1)},
          decode_heightmap_description(Json::parse(as_bytes(note.text).first(line_end)))};
}

/// In a folder, raw heights beside a picture of the same name are its export, and no map of their own.
std::vector<Input> heightmap_inputs(Context& context, const std::vector<std::string>& arguments) {
  const auto is_raw = [](std::string_view extension) { return extension == ".r16" || extension == ".raw"; };
  std::vector<Input> found = context.files.expand(arguments, [&](std::string_view extension) {
    return is_image_extension(extension) || is_raw(extension);
  });
  std::set<std::string> pictures;
  for (const Input& input : found) {
    if (!is_raw(file_extension(input.path))) pictures.insert(without_extension(input.path));
  }
  std::erase_if(found, [&](const Input& input) {
    const bool skipped = is_raw(file_extension(input.path)) &&
                         pictures.contains(without_extension(input.path)) &&
                         std::ranges::count(arguments, input.path) == 0;
    if (skipped)
      context.report.text +=
          input.path + ": skipped, as a picture beside it has its name; give it alone to use it\n";
    return skipped;
  });
  return found;
}

class HeightmapJob : public Job {
 public:
  void declare(Options& options) override {
    Option& list = options.add("export", Option::Type::text, "LIST", "Also write any of png16,r16,glb,image");
    list.set = [this](const std::string& value) { add_heightmap_exports(value, exports_); };
    list.repeats = true;
    Option& paint =
        options.add("paint", Option::Type::text, "X,Y,COLOR", "Recolour a block, and so change its height");
    paint.set = [this](const std::string& value) { paints_.push_back(paint_value(value)); };
    paint.repeats = true;
    options.flag("normalize", normalize_, "Stretch the lowest to the highest sample over the whole range");
    options.integer("cubes", cubes_, 0, limits::heightmap_cubes,
                    "Place this many collectible cubes (default 10)");
    options.number("height-scale", viewing_.height_scale, 0, most_height_scale,
                   "Block widths for each level of height (default 0.1)");
    options.number("fov", viewing_.fov, 1, 179,
                   "The intro camera's vertical field of view in degrees (default 60)");
    options.add("aspect", Option::Type::text, "RATIO", "The screen's width over its height (default 4/3)")
        .set = [this](const std::string& value) { viewing_.aspect = aspect_value(value); };
    options.integer("max-side", max_side_, 1, limits::image_side,
                    "The longest side to accept (default 2999)");
    options.output_path("previews", "DIR", previews_,
                        "Keep previews and records here, not in the output's Previews/");
    options.integer("resample", exports_.resample, 2, limits::resampled_side,
                    "Make png16 and r16 N x N, and glb at most N blocks a side");
    options.flag("flip-rows", exports_.flip_rows,
                 "Write png16 and r16 with the bottom row first, as Unity takes them");
    declare_compression(options, exports_.compression);
  }

  Plan plan(Context& context) override {
    check_options(context.diagnostics);
    Plan scans = plan_each(heightmap_inputs(context, inputs),
                           [this](Context& item, const Input& input) { scan(item, input); });
    scans.next = [this](Context&, const std::vector<Note>& notes) { return plan_naming(notes); };
    return scans;
  }

 private:
  void check_options(Diagnostics& diagnostics) const {
    if (names_a_file(output)) {
      throw Error::usage(fmt::format("-o {} names a file, but a map is several", output))
          .hint("give a folder, with a / at the end if its name has a dot");
    }
    const bool fine_heights = exports_.png16 || exports_.r16;
    if (exports_.resample && !fine_heights && !exports_.glb) {
      diagnostics.warn("--resample changes nothing without --export png16, r16 or glb");
    }
    if (exports_.flip_rows && !fine_heights) {
      diagnostics.warn("--flip-rows changes nothing without --export png16 or r16");
    }
  }

  std::unique_ptr<RowSource> open_painted(Context& context, const Input& input) const {
    return with_paints(open_heightmap_rows(context.loader, input.path, max_side_, normalize_), paints_);
  }

  void scan(Context& context, const Input& input) {
    const std::unique_ptr<RowSource> picture = open_painted(context, input);
    check_cube_count(picture->layout().size, cubes_);
    HeightmapScan heightmap = save_heightmap_files(context.files, context.workers, output_base(output, input),
                                                   *picture, exports_, viewing_.height_scale);
    if (const auto warning = few_levels_warning(heightmap.samples, "--normalize"))
      context.diagnostics.warn(input.path + ": " + *warning);
    Vector3 camera = intro_camera(heightmap.peaks, viewing_);
    camera.z = std::round(camera.z * 1e4) / 1e4;
    context.report.note =
        encode_heightmap_description({heightmap.identity, viewing_, camera}).dump_line() + '\n' + input.name;
    previews_made_.keep(heightmap.identity.hash, std::move(heightmap.preview));
  }

  Plan plan_naming(const std::vector<Note>& notes) {
    std::map<uint32_t, size_t> group_of_crc;
    std::vector<std::vector<ScannedHeightmap>> groups;
    for (const Note& note : notes) {
      ScannedHeightmap heightmap = read_survey_note(note);
      const auto [entry, is_new] = group_of_crc.emplace(heightmap.description.identity.crc, groups.size());
      if (is_new) groups.emplace_back();
      groups[entry->second].push_back(std::move(heightmap));
    }
    Plan naming;
    for (std::vector<ScannedHeightmap>& group : groups) naming.items.push_back(naming_item(std::move(group)));
    return naming;
  }

  Item naming_item(std::vector<ScannedHeightmap> group) {
    std::string name = output_base(output, group[0].input) + ".json";
    std::string key;
    std::vector<std::string> scans;
    for (const ScannedHeightmap& heightmap : group) {
      key += fmt::format("{}\n{}\n", heightmap.input.name, heightmap.description.identity.hash);
      scans.push_back(heightmap.input.path);
    }
    const auto run = [this, heightmaps = std::move(group)](Context& context) {
      std::map<std::string, std::string> preview_of_hash;
      Json listed = Json::array();
      for (const ScannedHeightmap& heightmap : heightmaps) {
        std::string& preview = preview_of_hash[heightmap.description.identity.hash];
        if (preview.empty()) preview = claim_preview(context, heightmap);
        listed.push(describe(context.files, heightmap, preview));
      }
      context.report.json.add("maps", std::move(listed));
    };
    return {std::move(name), run, std::move(key), std::move(scans)};
  }

  std::string claim_preview(Context& context, const ScannedHeightmap& heightmap) {
    const HeightmapIdentity& identity = heightmap.description.identity;
    const std::string record = claim_record(context.files, previews_folder(output, previews_), identity);
    std::string path = without_extension(record) + ".png";
    context.files.write_shared(path, [&] {
      std::optional<Image> preview = previews_made_.take(identity.hash);
      if (!preview)
        preview = scan_heightmap(*open_painted(context, heightmap.input), {}, context.workers).preview;
      return encode_png(*preview, exports_.compression);
    });
    return path;
  }

  /// Writes the heightmap's JSON, and returns its entry for `--json`.
  Json describe(Files& files, const ScannedHeightmap& heightmap, const std::string& preview) const {
    const std::string path = output_base(output, heightmap.input) + ".json";
    HeightmapDescription description = heightmap.description;
    const HeightmapIdentity& identity = description.identity;
    description.cubes = place_cubes(identity.size, identity.crc, cubes_);
    description.preview = files.reference(path, preview);
    files.write(path, as_bytes(encode_heightmap_description(description).dump()));
    return Json::object({{"name", without_extension(heightmap.input.name)},
                         {"crc", crc_text(identity.crc)},
                         {"width", identity.size.w},
                         {"height", identity.size.h},
                         {"preview", preview}});
  }

  HeightmapExports exports_;
  std::vector<Paint> paints_;
  bool normalize_ = false;
  int cubes_ = default_cube_count;
  HeightmapViewing viewing_;
  int max_side_ = default_heightmap_side;
  std::string previews_;
  PreviewStore previews_made_;
};

}  // namespace

Command heightmap_command() {
  return {.name = "heightmap",
          .summary = "Turn pictures into block maps, with previews, records and engine exports",
          .example =
              "scanloom heightmap photos -o maps\n"
              "scanloom heightmap island.png -o maps --export r16,glb --resample 513 --flip-rows",
          .inputs_name = "IMAGE...",
          .inputs_help = "Pictures, square .r16 or .raw heights, folders or quoted globs",
          .output_help = "The folder for the maps",
          .make = [] { return std::make_unique<HeightmapJob>(); }};
}

}  // namespace scanloom
