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
#include "scanloom/load/images.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/shared_palette.hpp"
#include "scanloom/ops/palette/six_bit_merge.hpp"
#include "scanloom/ops/palette/transparent_index.hpp"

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
};

/// A picture with one pixel for each entry, so that a palette file is counted like any other input.
Image row_of_entries(const Palette& palette) {
  Image row({{palette.size(), 1}, PixelKind::indexed, 8, palette});
  std::iota(row.bytes().begin(), row.bytes().end(), 0);
  return row;
}

/// The colours of a truecolour row of squares that are opaque and all different, as palette sites offer.
std::optional<Palette> entries_of_strip(const Image& image) {
  const int side = image.height();
  if (image.width() % side != 0 || image.width() / side > 256) return std::nullopt;
  Palette strip;
  for (int x = 0; x < image.width(); x += side) {
    const Rgba color = image.color_at({x, 0});
    if (color.a != 255 || std::ranges::count(strip.colors, color) > 0) return std::nullopt;
    strip.colors.push_back(color);
  }
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.color_at({x, y}) != strip.colors[x / side]) return std::nullopt;
    }
  }
  return strip;
}

/// A large truecolour PNG is counted as it is decoded. False for any other file.
bool count_in_bands(Loader& loader, const std::string& path, const PaletteReading& reading,
                    ColorCounter& counter) {
  if (reading.transparent || file_extension(path) != ".png") return false;
  ImageFormat found = ImageFormat::png;
  const std::unique_ptr<RowSource> rows = open_rows(loader, path, reading.read, &found);
  const ImageLayout& layout = rows->layout();
  if (found != ImageFormat::png || layout.kind == PixelKind::indexed || band_count(layout.size) == 1)
    return false;
  counter.add(*rows, loader.workers);
  return true;
}

bool is_sheet_json(Loader& loader, const std::string& path) {
  return file_extension(path) == ".json" && loader.parse(path, [](const Bytes& bytes, Diagnostics&) {
    const Json document = Json::parse(bytes);
    return is_tile_sheet(document) || is_atlas_json(document);
  });
}

std::vector<Frame> frames_or_entries(Loader& loader, const std::string& path, const ImageReadOptions& read) {
  if (!is_sheet_json(loader, path)) {
    if (const std::optional<Palette> listed = load_unless_image(loader, path, read.pal_bits))
      return {{row_of_entries(*listed)}};
  }
  return load_some_frames(loader, path, read);
}

/// Counts a file's colours, and returns its entries if it has such.
std::optional<Palette> count_input(Loader& loader, const std::string& path, const PaletteReading& reading,
                                   ColorCounter& counter) {
  if (count_in_bands(loader, path, reading, counter)) return std::nullopt;
  const std::vector<Frame> frames = with_key_applied(frames_or_entries(loader, path, reading.read),
                                                     reading.transparent, path, loader.diagnostics);
  for (const Frame& frame : frames) counter.add(frame.image);
  if (share_one_palette(frames)) return frames.front().image.palette();
  return frames.size() == 1 ? entries_of_strip(frames.front().image) : std::nullopt;
}

/// What the inputs had to say, kept in their order whichever thread was first.
class InputRemarks {
 public:
  void add(size_t input, std::vector<std::string> warnings, std::optional<Error> error) {
    const std::lock_guard lock(mutex_);
    if (!warnings.empty()) warnings_[input] = std::move(warnings);
    if (error) errors_.emplace(input, std::move(*error));
  }

  void deliver(Diagnostics& diagnostics) const {
    for (const auto& [input, warnings] : warnings_) {
      for (const std::string& warning : warnings) diagnostics.warn(warning);
    }
    if (errors_.empty()) return;
    if (errors_.size() == 1) throw errors_.begin()->second;
    std::string message = std::to_string(errors_.size()) + " inputs cannot be read, so no palette is made:";
    for (const auto& [input, error] : errors_) message.append("\n  ").append(error.what());
    throw Error(message);
  }

 private:
  std::mutex mutex_;
  std::map<size_t, std::vector<std::string>> warnings_;
  std::map<size_t, Error> errors_;
};

/// Reads in parallel, and holds no more files than there are threads. The Error tells of every bad input.
PaletteInputs read_palette_inputs(Context& context, const std::vector<Input>& inputs,
                                  const PaletteReading& reading) {
  ColorCounter counter(reading.translucency);
  InputRemarks remarks;
  std::optional<Palette> only_entries;
  context.workers.for_each(inputs.size(), [&](size_t index) {
    Diagnostics warnings;
    Loader loader(context.files, warnings, context.workers);
    std::optional<Error> failure;
    try {
      std::optional<Palette> entries = count_input(loader, inputs[index].path, reading, counter);
      if (inputs.size() == 1) only_entries = std::move(entries);
    } catch (const Error& error) {
      failure = error.in(inputs[index].path);
    }
    remarks.add(index, warnings.warnings(), std::move(failure));
  });
  remarks.deliver(context.diagnostics);
  return {counter.total(), std::move(only_entries)};
}

bool is_palette_source_extension(std::string_view extension) {
  return is_image_extension(extension) || is_palette_extension(extension);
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
    options.input_path("source-palette", "FILE", reading_.read.source_palette,
                       "The palette of .spr inputs (default the .pal beside them)");
    declare_compression(options, compression_);
  }

  /// One item reads every input: a note of each file's colours would make memory follow the number of files.
  Plan plan(Context& context) override {
    writing_ = {palette_format_to_write(format_, output), reading_.read.pal_bits, file_stem(output)};
    reading_.translucency = holds_translucency(writing_.format) ? Translucency::keep : Translucency::flatten;
    found_ = context.files.expand(inputs, is_palette_source_extension);
    return {{{output, [this](Context& item) { write_palette(item); }}}};
  }

 private:
  void write_palette(Context& context) const {
    const PaletteInputs read = read_palette_inputs(context, found_, reading_);
    const bool unchanged = read.entries && read.entries->size() <= colors_ && base_.empty() &&
                           holds_outside_reserved(*read.entries, read.colors, reserved_);
    const Chosen chosen = unchanged ? Chosen{*read.entries} : shared_palette(context, read.colors);
    if (writing_.bits() == 6) {
      const auto merge = unchanged ? six_bit_merge(chosen.palette.colors) : six_bit_merge(read.colors);
      if (merge) context.diagnostics.warn(output + ": " + *merge);
    }
    save_palette(context.loader, output, chosen.palette, writing_, compression_);
    context.report.json.add("entries", chosen.palette.size());
    context.report.json.add("exact", chosen.exact);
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
