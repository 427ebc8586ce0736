#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/frame_inputs.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/build_template.hpp"
#include "scanloom/ops/sheet/tile_layout.hpp"

namespace scanloom {
namespace {

class TemplateJob : public Job {
 public:
  void declare(Options& options) override {
    options.integer("blank", blank_, 1, limits::frames,
                    "Make this many empty cells to paint in; needs --tile");
    options.size("tile", tile_, "The size of the empty cells");
    options.integer("columns", columns_, 1, limits::frames,
                    "Cells in a row (default: a number that leaves none spare)");
    anchor_.declare(options);
    declare_transparent(options, transparent_);
    declare_spr_palette(options, reading_);
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    if (inputs.empty() != blank_.has_value())
      throw Error::usage("give either tile images, or --blank N with --tile WxH");
    if (blank_.has_value() != tile_.has_value()) throw Error::usage("--blank N and --tile WxH go together");
    const std::string path = names_a_file(output) ? output : join_path(output, "template.png");
    if (file_extension(path) != ".png") {
      throw Error::usage(fmt::format("-o {} must end in .png", output))
          .hint("`scanloom convert` changes the format afterwards");
    }
    return sources_.plan(context, inputs,
                         {path, [this, path](Context& item) { write_template(item, path); }});
  }

 private:
  void write_template(Context& context, const std::string& path) {
    std::vector<Frame> tiles = blank_ && tile_ ? blank_tiles(*blank_, *tile_) : load_tiles(context);
    limits::check(std::ssize(tiles), limits::frames, "tiles");
    for (Frame& tile : tiles) {
      if (const std::optional<Point> anchor = anchor_.for_size(tile.image.size())) tile.anchor = anchor;
    }
    const int count = static_cast<int>(tiles.size());
    const int columns = columns_for(count);
    if (count % columns != 0) {
      context.diagnostics.warn(fmt::format(
          "{}: the last row has {}, which `scanloom tileset` will read as empty tiles; --columns {} "
          "leaves none",
          path, counted(columns - count % columns, "spare cell"), columns_without_spares(count)));
    }
    save_png(context.files, context.workers, path, *build_template(tiles, columns), compression_);
    context.report.json.add("tiles", count);
    context.report.json.add("columns", columns);
  }

  [[nodiscard]] int columns_for(int count) const {
    return std::min(columns_.value_or(columns_without_spares(count)), count);
  }

  [[nodiscard]] std::vector<Frame> blank_tiles(int count, Size size) const {
    check_template_size(count, columns_for(count), size, anchor_.for_size(size));
    return {static_cast<size_t>(count), Frame{filled_image(size, clear_color)}};
  }

  std::vector<Frame> load_tiles(Context& context) {
    std::vector<Frame> tiles;
    auto input = sources_.files().begin();
    for (std::vector<SpritePart>& whole : sources_.load(context, reading_)) {
      Sprite& sprite = whole.front().sprite;
      Diagnostics warnings;
      for (Frame& frame : sprite.frames)
        tiles.push_back(in_file(input->path, [&] { return as_tile(std::move(frame), warnings); }));
      context.diagnostics.add_for_file((input++)->path, warnings);
    }
    return tiles;
  }

  Frame as_tile(Frame frame, Diagnostics& warnings) const {
    if (frame.image.depth() == 16)
      warnings.warn("its 16-bit samples are narrowed to the 8 bits of a template");
    if (transparent_) frame.image = with_transparent_key(std::move(frame.image), *transparent_, warnings);
    return frame;
  }

  std::optional<int> blank_;
  std::optional<Size> tile_;
  std::optional<int> columns_;
  AnchorOption anchor_;
  std::optional<ColorKey> transparent_;
  ImageReadOptions reading_;
  Compression compression_ = Compression::fast;
  FrameInputs sources_;
};

}  // namespace

Command template_command() {
  return {.name = "template",
          .summary = "Make a template that holds tiles and their anchors in its pixels",
          .example =
              "scanloom template art/props -o props-template.png --anchor bottom\n"
              "scanloom template props.json -o props-template.png\n"
              "scanloom template --blank 16 --tile 32x48 --anchor 16,44 -o new-template.png",
          .inputs_name = "[INPUT...]",
          .inputs_help = "Tile images, animations, tileset or atlas JSON files, folders or quoted globs",
          .input_count = Command::Count::any,
          .output_help = "The template's PNG file",
          .make = [] { return std::make_unique<TemplateJob>(); }};
}

}  // namespace scanloom
