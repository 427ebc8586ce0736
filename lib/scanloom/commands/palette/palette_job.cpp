#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/compression_option.hpp"
#include "scanloom/commands/palette/palette_inputs.hpp"
#include "scanloom/commands/palette_options.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/palette/shared_palette.hpp"
#include "scanloom/ops/palette/six_bit_merge.hpp"

namespace scanloom {
namespace {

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
