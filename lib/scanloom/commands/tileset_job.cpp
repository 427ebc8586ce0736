#include <fmt/format.h>

#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/ops/sheet/anchored_tileset.hpp"
#include "scanloom/ops/sheet/cut.hpp"
#include "scanloom/ops/sheet/read_template.hpp"
#include "scanloom/render/labels/template_preview.hpp"

namespace scanloom {
namespace {

constexpr size_t most_template_warnings = 20;

std::unique_ptr<RowSource> open_template(Loader& loader, const std::string& path) {
  std::string_view format;
  std::unique_ptr<RowSource> rows = open_rows(loader, path, {}, &format);
  if (format == "jpeg") {
    throw Error("this was saved as JPEG, which blurs the exact colours that a template depends on")
        .in(path)
        .hint("save the original as PNG, BMP, PCX or TGA");
  }
  return rows;
}

/// Gives the template's rows as often as it is called. A small one is decoded once, and a large one each
/// time, so that it is never held whole.
std::function<std::shared_ptr<RowSource>()> template_passes(Context& context, const std::string& path) {
  constexpr size_t most_held_bytes = 32 << 20;
  std::shared_ptr<RowSource> first = open_template(context.loader, path);
  if (first->layout().row_bytes() * first->layout().size.h <= most_held_bytes) {
    return [held = std::make_shared<const Image>(collect_rows(*first, context.workers))] {
      return rows_of(held);
    };
  }
  return [&context, path, unread = std::move(first)]() mutable -> std::shared_ptr<RowSource> {
    if (unread) return std::exchange(unread, nullptr);
    return open_template(context.loader, path);
  };
}

void report_template_faults(const TemplateReading& reading, const std::string& path,
                            Diagnostics& diagnostics) {
  const auto as_error = [&](const TemplateFault& fault) {
    return Error(fault.message).in(path).at(fault.place).hint(fault.hint);
  };
  if (reading.error) throw as_error(*reading.error);
  const size_t shown = std::min(reading.warnings.size(), most_template_warnings);
  for (size_t i = 0; i < shown; ++i) diagnostics.warn(as_error(reading.warnings[i]).what());
  if (const auto others = static_cast<int64_t>(reading.warnings.size() - shown); others > 0)
    diagnostics.warn(fmt::format("{}: {}; --preview marks them all", path, counted(others, "more warning")));
}

class TilesetJob : public Job {
 public:
  void declare(Options& options) override {
    options.output_path("frames", "DIR", frames_, "Also cut the tiles out, as <stem>1.png, <stem>2.png, ...");
    options.output_path("preview", "FILE.png", preview_,
                        "Draw the template enlarged, with numbers, extents, anchors and faults");
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    const std::string extension = file_extension(output);
    if (names_a_file(output) && extension != ".json" && tileset_format_for(extension) == nullptr)
      throw Error::usage(fmt::format("-o {} must end in .json, .tsx or .tsj", output));
    if (names_a_file(preview_) && file_extension(preview_) != ".png")
      throw Error::usage(fmt::format("--preview {} must end in .png", preview_));

    const std::vector<Input> found = context.files.expand(inputs, is_image_extension);
    check_one_input_for_file(context.files, output, found);
    check_one_input_for_file(context.files, preview_, found);
    Plan plan = plan_each(found, [this](Context& item, const Input& input) { write_tileset(item, input); });
    if (preview_.empty()) return plan;
    // A preview is an item of its own, so that it is written when the template turns out to be broken.
    for (const Input& input : found) {
      const std::string path =
          names_a_file(preview_) ? preview_ : output_base(preview_, input) + ".preview.png";
      plan.items.push_back(
          {path, [this, input, path](Context& item) { write_preview(item, input, path); }, input.path});
    }
    return plan;
  }

 private:
  void write_tileset(Context& context, const Input& input) const {
    const auto rows = template_passes(context, input.path);
    TemplateReading reading = read_template(*rows(), context.workers);
    report_template_faults(reading, input.path, context.diagnostics);

    const std::string path = names_a_file(output) ? output : output_base(output, input) + ".json";
    reading.sheet.image = context.files.reference(path, input.path);
    const bool for_tiled = file_extension(path) != ".json";
    std::vector<Frame> tiles;
    const auto take = [&](size_t first, std::vector<Frame> some) {
      if (!frames_.empty()) write_frames(context, input, first, some);
      if (for_tiled) std::ranges::move(some, std::back_inserter(tiles));
    };
    if (for_tiled || !frames_.empty()) cut_tiles_in_turn(*rows(), reading.sheet, context.workers, take);
    if (for_tiled)
      write_for_tiled(context, path, tiles);
    else
      context.files.write(path, as_bytes(encode_tile_sheet(reading.sheet).dump()));

    context.report.json.add(
        "tilesets",
        Json::array({Json::object({{"template", input.path}, {"tiles", reading.sheet.tiles.size()}})}));
  }

  void write_for_tiled(Context& context, const std::string& path, const std::vector<Frame>& tiles) const {
    AnchoredTileset anchored = anchored_tileset(tiles);
    const std::string sheet_path = without_extension(path) + ".tiles.png";
    anchored.tileset.name = file_stem(path);
    anchored.tileset.image.path = file_name(sheet_path);
    save_png(context.files, context.workers, sheet_path, anchored.sheet, compression_);
    save_map_tileset(context.files, path, anchored.tileset);
  }

  void write_frames(Context& context, const Input& input, size_t first,
                    const std::vector<Frame>& tiles) const {
    const std::string stem = join_path(frames_, without_extension(input.name));
    context.workers.for_each(tiles.size(), [&](size_t tile) {
      save_png(context.files, context.workers, series_stem(stem, static_cast<int>(first + tile) + 1) + ".png",
               tiles[tile].image, compression_);
    });
  }

  void write_preview(Context& context, const Input& input, const std::string& path) const {
    Diagnostics warned_already;
    Loader loader(context.files, warned_already, context.workers);
    Image image;
    TemplateReading reading;
    try {
      image = load_image(loader, input.path);
      reading = read_template(image);
    } catch (const Error&) {
      return;  // The tileset's own item reports it.
    }
    const Image preview = draw_template_preview(image, reading, preview_scale(image.size()));
    save_png(context.files, context.workers, path, preview, compression_);
  }

  std::string frames_;
  std::string preview_;
  Compression compression_ = Compression::fast;
};

}  // namespace

Command tileset_command() {
  return {.name = "tileset",
          .summary = "Read the tiles and anchors that a template holds in its pixels",
          .example =
              "scanloom tileset props-template.png -o props.json --preview props-preview.png\n"
              "scanloom tileset props-template.png -o props.tsx --frames tiles",
          .inputs_name = "TEMPLATE...",
          .inputs_help = "Templates in any lossless format, folders or globs",
          .output_help =
              "Our tileset (.json), one for Tiled (.tsx, .tsj), or a folder for a .json of each template",
          .make = [] { return std::make_unique<TilesetJob>(); }};
}

}  // namespace scanloom
