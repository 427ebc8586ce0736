#include "scanloom/commands/convert/spr_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/image/spr.hpp"
#include "scanloom/formats/palette/palette_binary.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/ops/palette/remap.hpp"
#include "scanloom/ops/palette/six_bit_merge.hpp"
#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {

namespace {

/// For indexed art that kept its indices, though its index 0 is not transparent. A PCX cannot say what is,
/// and by custom its index 0 is the background.
std::optional<std::string> opaque_zero_warning(const Image& image, const std::string& path,
                                               bool own_palette) {
  const Rgba color = image.palette().colors[0];
  if (color.a == 0 || file_extension(path) == ".pcx") return std::nullopt;
  const auto at = std::ranges::find(image.bytes(), 0) - image.bytes().begin();
  if (at == image.size().area()) return std::nullopt;
  const std::bitset<256> used = indices_in_use(image);
  int spare = image.palette().size() - 1;
  while (spare > 0 && used[spare]) --spare;
  return fmt::format(
      "pixel ({},{}) has index 0, which is {} here and transparent in an SPR; give --transparent 0 if that "
      "is meant, "
      "or else {}",
      at % image.width(), at / image.width(), color_text(color),
      own_palette && spare > 0 ? fmt::format("--transparent {}, which the art does not use", spare)
                               : "paint it with another entry");
}

}  // namespace

void check_spr_usage(const Conversion& conversion) {
  if (conversion.grid && std::max(conversion.grid->w, conversion.grid->h) > limits::spr_side) {
    throw Error::usage(
        fmt::format("--grid {}x{} gives cells too large for SPR", conversion.grid->w, conversion.grid->h))
        .hint(fmt::format("keep each side within {}", limits::spr_side));
  }
  if (conversion.rules.dither != Dither::none && conversion.palette_path.empty()) {
    throw Error::usage("--dither needs --palette").hint("make one with `scanloom palette`");
  }
}

void check_spr_sizes(const Conversion& conversion, const std::vector<Frame>& frames) {
  if (conversion.grid) return;
  for (const Frame& frame : frames) check_spr_size(frame.image.size());
}

Palette exact_spr_palette(const ColorHistogram& colors, const SharedPaletteRules& rules, Workers& workers) {
  const PalettePlan plan(colors, rules);
  if (!plan.fits()) {
    throw Error(fmt::format("too many colours to convert exactly: {}", plan.demand()))
        .hint(
            "make a palette with `scanloom palette INPUT... --reserve 0 -o game.pal`, and map onto it with "
            "--palette game.pal");
  }
  return plan.make(workers);
}

std::vector<Frame> with_spr_indices(std::vector<Frame> frames) {
  for (Frame& frame : frames) frame.image = with_transparent_at_zero(std::move(frame.image));
  return frames;
}

void warn_of_merged_entries(const Palette& palette, Diagnostics& warnings) {
  if (const auto merge = six_bit_merge(std::span(palette.colors).subspan(1))) warnings.warn(*merge);
}

void write_sprs(Context& context, const Conversion& conversion, const std::string& output,
                InputFrames input) {
  std::optional<std::string> translucent;
  std::optional<std::string> opaque_zero;
  for (const Frame& frame : input.frames) {
    if (!translucent) translucent = translucency_warning(frame.image, "opaque in an SPR");
    if (!opaque_zero) opaque_zero = opaque_zero_warning(frame.image, input.path, !conversion.target);
  }
  for (const std::optional<std::string>& warning : {translucent, opaque_zero}) {
    if (warning) context.diagnostics.warn(input.path + ": " + *warning);
  }
  input.take_each([&](const Input& part, std::vector<Frame> frames) {
    if (conversion.grid) frames = cut_grid(frames, *conversion.grid);
    const std::vector<std::string> paths =
        frame_paths(output, part, frames, ".spr", conversion.grid.has_value());
    for (size_t index = 0; index < frames.size(); ++index) {
      context.files.write(paths[index], encode_spr(frames[index].image));
    }
    report_frames(part, frames, paths, context.report);
  });
}

void write_sprs_on(Context& context, const Conversion& conversion, const std::string& output,
                   InputFrames input, const TargetPalette& target) {
  Diagnostics warnings;
  input.frames = remap_frames(std::move(input.frames), target, warnings, context.workers);
  context.diagnostics.add_for_file(input.path, warnings);
  write_sprs(context, conversion, output, std::move(input));
}

void convert_to_sprs(Context& context, const Conversion& conversion, const std::string& output,
                     InputFrames input) {
  std::vector<Frame>& frames = input.frames;
  check_spr_sizes(conversion, frames);
  if (conversion.target) {
    write_sprs_on(context, conversion, output, std::move(input), *conversion.target);
    return;
  }
  const std::vector<InputFrames::Part> parts = input.parts;
  const int bits = conversion.read.pal_bits;
  Palette palette;
  if (adopt_common_palette(frames)) {
    frames = with_spr_indices(std::move(frames));
    palette = frames.front().image.palette();
    Diagnostics warnings;
    if (bits == 6) warn_of_merged_entries(palette, warnings);
    context.diagnostics.add_for_file(input.path, warnings);
    write_sprs(context, conversion, output, std::move(input));
  } else {
    palette = exact_spr_palette(histogram_of(frames, context.workers), conversion.own_palette_rules(bits),
                                context.workers);
    write_sprs_on(context, conversion, output, std::move(input), {palette, conversion.rules});
  }
  context.diagnostics.note(Need::raw_palette);
  for (const InputFrames::Part& part : parts)
    context.files.write(output_base(output, part.input) + ".pal", encode_vga_palette(palette, bits));
}

}  // namespace scanloom
