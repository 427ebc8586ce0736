#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/conversion.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/lookup_tables.hpp"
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
  throw_all(faults, "no palette is made");
  return {counter.total(), std::move(only_entries), std::move(twins)};
}

std::vector<std::string_view> written_palette_formats() {
  std::vector<std::string_view> names = palette_format_names();
  names.emplace_back("c");
  return names;
}

bool names_a_c_header(const std::string& output) {
  const ImageFormat* const format = output_format_of(file_extension(output));
  return format != nullptr && format->name == "c";
}

/// Nothing for a C header, which is only written.
std::optional<PaletteFormat> palette_format_to_write(std::optional<size_t> asked, const std::string& output) {
  if (asked == palette_format_names().size() || (!asked && names_a_c_header(output))) return std::nullopt;
  if (asked) return static_cast<PaletteFormat>(*asked);
  if (const std::optional<PaletteFormat> named = palette_format_for_extension(file_extension(output)))
    return named;
  throw Error::usage(fmt::format("-o {} does not say which format to write", output))
      .hint(fmt::format("add --format with one of {}", fmt::join(written_palette_formats(), ", ")));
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
    options.add_choice("format", written_palette_formats(), "The format to write (default by -o's extension)",
                       [this](size_t index) { format_ = index; });
    options.choice("table", table_, {"shade", "blend"},
                   "Write rows of 256 nearest indices, for lighting or for mixing half and half");
    options.integer("levels", levels_, 2, limits::palette_colors, "The rows of a shade table (default 64)");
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
    if (!names_a_file(output))
      throw Error::usage(fmt::format("-o {} is a folder", output))
          .hint("name the palette's file, such as game.pal");
    if (levels_ && table_ != Table::shade) throw Error::usage("--levels needs --table shade");
    if (table_) return plan_table(context);
    const std::optional<PaletteFormat> format = palette_format_to_write(format_, output);
    as_c_header_ = !format;
    // A header holds what the JSON does.
    writing_ = {format.value_or(PaletteFormat::json), reading_.read.pal_bits, file_stem(output)};
    reading_.translucency = holds_translucency(writing_.format) ? Translucency::keep : Translucency::flatten;
    found_ = context.files.expand(inputs, extensions_of({AssetKind::image, AssetKind::palette}));
    return {{{output, [this](Context& item) { write_palette(item); }}}};
  }

 private:
  enum class Table : uint8_t { shade, blend };

  Plan plan_table(Context& context) {
    if (format_ || !base_.empty() || colors_ != limits::palette_colors) {
      throw Error::usage("--table is for a palette as it is, and takes no --format, --colors or --base")
          .hint("make the palette first");
    }
    if (palette_format_for_extension(file_extension(output)))
      throw Error::usage("a table is no palette").in(output).hint("name a .bin or a .h file");
    found_ = context.files.expand(inputs, extensions_of({AssetKind::image, AssetKind::palette}));
    return {{{output, [this](Context& item) { write_table(item); }}}};
  }

  void write_table(Context& context) const {
    const std::optional<Palette> palette = read_palette_inputs(context, found_, reading_).entries;
    if (!palette)
      throw Error("a table is made for one palette file or indexed picture")
          .in(found_.front().path)
          .hint("make the palette first");
    const Bytes table = table_ == Table::shade ? shade_table(*palette, reserved_, levels_.value_or(64))
                                               : blend_table(*palette, reserved_);
    context.files.write(
        output, names_a_c_header(output) ? to_bytes(encode_c_table_header(table, file_stem(output))) : table);
    context.report.json.add("rows", table.size() / limits::palette_colors);
  }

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
    if (as_c_header_) {
      context.files.write(output, as_bytes(encode_c_palette_header(chosen.palette, writing_.name)));
    } else {
      save_palette(context.loader, output, chosen.palette, writing_, compression_);
    }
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

  /// Among written_palette_formats.
  std::optional<size_t> format_;
  bool as_c_header_ = false;
  std::optional<Table> table_;
  std::optional<int> levels_;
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
