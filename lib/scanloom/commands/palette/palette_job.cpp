#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/conversion.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/remap.hpp"
#include "scanloom/ops/palette/shared_palette.hpp"
#include "scanloom/ops/palette/six_bit_merge.hpp"
#include "scanloom/ops/palette/swatch.hpp"

namespace scanloom {
namespace {

// How `palette` reads its inputs.

struct PaletteReading {
  ImageReadOptions read;
  std::optional<ColorKey> transparent;
  Translucency translucency = Translucency::flatten;
};

struct PaletteInputs {
  /// Of the images' pixels and the palette files' entries.
  ColorHistogram colors;
  /// When the one input is a palette file, an indexed image or a truecolour strip of swatches.
  std::optional<Palette> entries = {};
  /// By input.
  std::vector<std::optional<TwinEntries>> twins = {};
};

/// A large truecolour PNG is counted as it is decoded. False for any other file.
bool count_in_bands(Loader& loader, const std::string& path, const PaletteReading& reading,
                    ColorCounter& counter) {
  if (reading.transparent || file_extension(path) != ".png") return false;
  std::string_view found;
  const std::unique_ptr<RowSource> rows = open_rows(loader, path, reading.read, &found);
  const ImageLayout& layout = rows->layout();
  if (found != "png" || layout.kind == PixelKind::indexed || band_count(layout.size) == 1) return false;
  counter.add(*rows, loader.workers);
  return true;
}

std::vector<Frame> frames_or_entries(Loader& loader, const std::string& path, const ImageReadOptions& read) {
  const auto has_frames = [&](const Bytes& bytes, Diagnostics&) {
    return identify(bytes, path).has_frames();
  };
  if (kind_by_name(path) == AssetKind::image || loader.parse(path, has_frames)) {
    std::vector<Frame> frames = load_frames(loader, path, read).frames;
    if (frames.empty()) throw Error("it holds no frames").in(path);
    return frames;
  }
  // With a pixel for each entry, a palette file is counted like any other input. Black after the first is
  // padding.
  Image swatch = palette_swatch(load_palette(loader, path, read.pal_bits), limits::palette_colors, 1);
  const std::vector<Rgba>& entries = swatch.palette().colors;
  const auto black = std::ranges::find(entries, Rgba{}) - entries.begin();
  for (uint8_t& index : swatch.bytes()) index = entries[index] == Rgba{} ? black : index;
  return {{std::move(swatch)}};
}

/// Counts a file's colours, and returns its entries if it has such.
std::optional<Palette> count_input(Loader& loader, const std::string& path, const PaletteReading& reading,
                                   ColorCounter& counter, std::optional<TwinEntries>& twins) {
  if (count_in_bands(loader, path, reading, counter)) return std::nullopt;
  const std::vector<Frame> frames = with_key_applied(frames_or_entries(loader, path, reading.read),
                                                     reading.transparent, path, loader.diagnostics);
  for (const Frame& frame : frames) {
    counter.add(frame.image);
    if (!twins) twins = twin_entries(frame.image);
  }
  if (std::optional<Palette> palette = common_palette(frames)) return palette;
  return frames.size() == 1 ? entries_of_strip(frames.front().image) : std::nullopt;
}

/// Reads in parallel, and holds no more files than there are threads. The Error tells of every bad input.
PaletteInputs read_palette_inputs(Context& context, const std::vector<Input>& inputs,
                                  const PaletteReading& reading) {
  ColorCounter counter(reading.translucency);
  std::optional<Palette> only_entries;
  std::vector<std::optional<TwinEntries>> twins(inputs.size());
  const std::vector<Error> faults = read_each(context, inputs, [&](Loader& loader, size_t index) {
    std::optional<Palette> entries = count_input(loader, inputs[index].path, reading, counter, twins[index]);
    if (inputs.size() == 1) only_entries = std::move(entries);
  });
  if (faults.size() == 1) throw Error(faults.front());
  if (!faults.empty()) {
    std::string message = std::to_string(faults.size()) + " inputs cannot be read, so no palette is made:";
    for (const Error& fault : faults) message.append("\n  ").append(fault.what());
    throw Error(message);
  }
  return {counter.total(), std::move(only_entries), std::move(twins)};
}

PaletteFormat palette_format_to_write(std::optional<PaletteFormat> asked, const std::string& output) {
  if (!names_a_file(output)) {
    throw Error::usage(fmt::format("-o {} is a folder", output))
        .hint("name the palette's file, such as game.pal");
  }
  if (!asked) asked = palette_format_for_extension(file_extension(output));
  if (asked) return *asked;
  throw Error::usage(fmt::format("-o {} does not say which format to write", output))
      .hint("add --format with one of " +
            join({palette_format_names().begin(), palette_format_names().end()}, ", "));
}

/// Whether every colour in use has an entry that is not reserved.
bool holds_outside_reserved(const Palette& palette, const ColorHistogram& colors, const SlotSet& reserved) {
  return std::ranges::all_of(colors.colors(), [&](const ColorCount& used) {
    for (int slot = 0; slot < palette.size(); ++slot) {
      if (!reserved[slot] && palette.colors[slot].with_alpha(255) == used.color.with_alpha(255)) return true;
    }
    return false;
  });
}

class PaletteJob : public Job {
 public:
  void declare(Options& options) override {
    options.choice("format", format_, palette_format_names(),
                   "The format to write (default by -o's extension)");
    declare_pal_bits(options, reading_.read.pal_bits);
    options.integer("colors", colors_, 1, limits::palette_colors,
                    "The most entries, reserved ones included (default 256)");
    declare_reserve(options, reserved_);
    options.input_path("base", "FILE", base_, "Keep this palette's entries in their slots, and add to it");
    declare_transparent(options, reading_.transparent);
    declare_source_palette(options, reading_.read,
                           "The palette of .spr inputs (default the .pal beside them)");
    declare_compression(options, compression_);
  }

  /// One item reads every input: a note of each file's colours would make memory follow the number of files.
  Plan plan(Context& context) override {
    writing_ = {palette_format_to_write(format_, output), reading_.read.pal_bits, file_stem(output)};
    reading_.translucency = holds_translucency(writing_.format) ? Translucency::keep : Translucency::flatten;
    found_ = context.files.expand(inputs, extensions_of({AssetKind::image, AssetKind::palette}));
    return {{{output, [this](Context& item) { write_palette(item); }}}};
  }

 private:
  void write_palette(Context& context) const {
    const PaletteInputs read = read_palette_inputs(context, found_, reading_);
    const bool unchanged = read.entries && read.entries->size() <= colors_ && base_.empty() &&
                           holds_outside_reserved(*read.entries, read.colors, reserved_);
    const Chosen chosen = unchanged ? Chosen{*read.entries} : shared_palette(context, read.colors);
    if (!unchanged) warn_of_merged_twins(read, chosen.palette, context.diagnostics);
    if (writing_.bits() == 6) {
      const auto merge = unchanged ? six_bit_merge(chosen.palette.colors) : six_bit_merge(read.colors);
      if (merge) context.diagnostics.warn(output + ": " + *merge);
    }
    save_palette(context.loader, output, chosen.palette, writing_, compression_);
    context.report.json.add("entries", chosen.palette.size());
    context.report.json.add("exact", chosen.exact);
  }

  void warn_of_merged_twins(const PaletteInputs& read, const Palette& made, Diagnostics& diagnostics) const {
    for (size_t index = 0; index < found_.size(); ++index) {
      const std::optional<TwinEntries>& twins = read.twins[index];
      if (!twins) continue;
      const auto keeps = [&](int entry) {
        return entry < made.size() &&
               at_depth(made.colors[entry], made.bits) == at_depth(twins->color, made.bits);
      };
      if (!keeps(twins->first) || !keeps(twins->second))
        diagnostics.warn(found_[index].path + ": " + twins->warning());
    }
  }

  struct Chosen {
    Palette palette;
    bool exact = true;
  };

  [[nodiscard]] Chosen shared_palette(Context& context, const ColorHistogram& colors) const {
    SharedPaletteRules rules{.colors = colors_,
                             .bits = writing_.bits(),
                             .reserved = reserved_,
                             .key = key_color(reading_.transparent)};
    rules.marks_transparency = holds_transparent_index(writing_.format);
    if (!base_.empty()) rules.base = load_palette(context.loader, base_, reading_.read.pal_bits);
    const PalettePlan plan(colors, rules);
    if (!base_.empty() && !plan.fits()) {
      context.diagnostics.warn(
          fmt::format("{}: some new colours get only a near entry, as there are {}", base_, plan.demand()));
    }
    return {plan.make(context.workers), plan.fits()};
  }

  std::optional<PaletteFormat> format_;
  int colors_ = limits::palette_colors;
  SlotSet reserved_;
  std::string base_;
  Compression compression_ = Compression::fast;
  PaletteReading reading_;
  PaletteWriteOptions writing_;
  std::vector<Input> found_;
};

}  // namespace

Command palette_command() {
  return {.name = "palette",
          .summary = "Extract or convert a palette, or make one that many images share",
          .example =
              "scanloom palette hero.pcx -o hero.gpl\n"
              "scanloom palette art -o game.pal --reserve 0,240-255\n"
              "scanloom palette art -o game-v2.pal --reserve 0,240-255 --base game.pal",
          .inputs_name = "INPUT...",
          .inputs_help = "Images, palette files, an atlas or tileset .json, folders or globs",
          .output_help = "The palette file",
          .make = [] { return std::make_unique<PaletteJob>(); }};
}

}  // namespace scanloom
