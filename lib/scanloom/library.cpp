// The installed functions: assets.hpp, render.hpp and compare.hpp. Each checks what a game may get wrong, and
// then calls what the commands call.

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "scanloom/assets.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/commands/render/render_shot.hpp"
#include "scanloom/compare.hpp"
#include "scanloom/formats/image/common/masked_pixels.hpp"
#include "scanloom/jobs/runner.hpp"
#include "scanloom/load/frames.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/compare/difference_picture.hpp"
#include "scanloom/ops/compare/judge.hpp"
#include "scanloom/os/process.hpp"
#include "scanloom/render.hpp"

namespace scanloom {
namespace {

template <typename Load>
auto with_loader(const std::string& path, const std::string& out, std::vector<std::string>* warnings,
                 Load&& load) {
  const Disk disk;
  Workspace workspace(disk, out);
  Workers workers(processor_count(), start_thread_aside);
  std::invoke_result_t<Load, Loader&> value;
  with_context(workspace, workers, [&](Context& context) {
    value = in_file(path, [&] { return load(context.loader); });
    if (warnings != nullptr) std::ranges::copy(context.diagnostics.warnings(), std::back_inserter(*warnings));
  });
  return value;
}

void check_setting(bool holds, std::string_view rule) {
  if (!holds) throw Error::usage(std::string(rule));
}

ImageReadOptions read_options(const ReadSettings& settings) {
  check_setting(settings.pal_bits == 6 || settings.pal_bits == 8, "pal_bits must be 6 or 8");
  return {settings.palette, settings.pal_bits, {}, "name one with `palette` in the settings"};
}

bool is_sound_area(const Rect& area) {
  const auto in_range = [](int value) { return value >= -limits::coordinate && value <= limits::coordinate; };
  return area.w > 0 && area.h > 0 &&
         std::ranges::all_of(std::array{area.x, area.y, area.w, area.h}, in_range);
}

RenderOptions render_options(const RenderSettings& settings) {
  check_setting(settings.time >= 0, "time must not be negative");
  check_setting(settings.scale >= least_render_scale && settings.scale <= most_render_scale,
                fmt::format("scale must be from {} to {}", least_render_scale, most_render_scale));
  check_setting(settings.frame.value_or(0) >= 0, "frame counts from 0");
  check_setting(!settings.region || is_sound_area(*settings.region),
                "region must have pixels, within the limit of coordinates");
  RenderOptions options;
  options.start = settings.time;
  options.region = settings.region;
  options.scale = settings.scale;
  options.reading = read_options({settings.palette, settings.pal_bits});
  options.fit = settings.fit;
  options.background = settings.background;
  options.map_drawing.hidden = settings.hidden_layers;
  options.map_drawing.shown = settings.shown_layers;
  options.map_drawing.level = settings.level;
  options.map_drawing.show_shapes = settings.show_shapes;
  options.frame = settings.frame;
  options.animation = settings.animation;
  options.validate("");
  return options;
}

PixelRules pixel_rules(const CompareRules& rules) {
  check_setting(rules.tolerance >= 0 && rules.tolerance <= 255, "tolerance must be from 0 to 255");
  check_setting(rules.max_pixels >= 0, "max_pixels must not be negative");
  check_setting(std::ranges::all_of(rules.ignored, is_sound_area),
                "an ignored region must have pixels, within the limit of coordinates");
  return {rules.tolerance, rules.colors_only, rules.ignored};
}

void check_pair(const Image& expected, const Image& actual) {
  in_file("expected", [&] { check_image(expected); });
  in_file("actual", [&] { check_image(actual); });
}

/// Colours under alpha 0 are not compared, so a frame buffer whose fourth byte is unused would pass for any
/// other.
void check_is_visible(const Image& frame) {
  if (frame.indexed() || frame.layout().channels() % 2 != 0) return;
  const Image colors = to_rgba(frame);
  bool has_color = false;
  for (int y = 0; y < colors.height(); ++y) {
    for (const Rgba pixel : colors.rgba_row(y)) {
      if (pixel.a != 0) return;
      has_color |= pixel != clear_color;
    }
  }
  if (has_color)
    throw Error("every pixel has alpha 0, so no colour would be checked")
        .hint("if the frame buffer has no alpha, read it as xrgb8888 or rgb555");
}

ComparedFile file_of(const Image& image) {
  ComparedFile file;
  // The pointer owns nothing.
  file.frames.push_back({rows_of(std::shared_ptr<const Image>(std::shared_ptr<void>(), &image))});
  return file;
}

/// `golden/title.png` leaves its pictures as FAILURES/golden/title, wherever the test is run from.
std::string failure_stem(const Disk& disk, const std::string& failures, const std::string& path) {
  const std::string name = disk.canonical(file_extension(path) == ".png" ? without_extension(path) : path);
  return join_path(failures, name.substr(root_of(name).size()));
}

/// Throws unless the file would read back as `actual`.
void write_golden(const Disk& disk, const std::string& path, const Image& actual) {
  const ImageFormat* const format = output_format_of(file_extension(path));
  if (format == nullptr || format->decode == nullptr || format->name == "spr" ||
      (format->needs_indices && !actual.indexed()))
    throw Error("a golden cannot be written in this format").hint("end its name in .png");
  Diagnostics losses;
  Workers alone;
  const Bytes bytes = encode_image(actual, *format, {}, losses, alone);
  const Sprite back = decode_sprite(bytes, file_extension(path), losses, alone);
  if (!compare_images(back.frames.front().image, actual))
    throw Error("this format cannot hold the picture exactly").hint("end its name in .png");
  write_whole_file(disk, path, bytes);
}

}  // namespace

Sprite read_sprite(const std::string& path, std::vector<std::string>* warnings) {
  return read_sprite(path, ReadSettings{}, warnings);
}

Sprite read_sprite(const std::string& path, const ReadSettings& settings,
                   std::vector<std::string>* warnings) {
  return with_loader(path, "build", warnings,
                     [&](Loader& loader) { return load_frames(loader, path, read_options(settings)); });
}

Image read_image(const std::string& path, std::vector<std::string>* warnings) {
  return read_image(path, ReadSettings{}, warnings);
}

Image read_image(const std::string& path, const ReadSettings& settings, std::vector<std::string>* warnings) {
  return with_loader(path, "build", warnings,
                     [&](Loader& loader) { return load_image(loader, path, read_options(settings)); });
}

Palette read_palette(const std::string& path, std::vector<std::string>* warnings) {
  return with_loader(path, "build", warnings, [&](Loader& loader) { return load_palette(loader, path); });
}

void write_png(const std::string& path, const Image& image) {
  in_file(path, [&] { check_image(image); });
  write_whole_file(Disk(), path, encode_png(image));
}

Image unpack_pixels(PackedFormat format, Size size, const void* pixels, std::ptrdiff_t pitch) {
  constexpr std::array<PixelMasks, 5> masks{
      {{}, {.alpha = 0xFF000000}, {2, {0xF800, 0x7E0, 0x1F}}, {2, masks_555}, {2, masks_555, 0x8000}}};
  const PixelMasks& mask = masks.at(static_cast<size_t>(format));
  // Any kind of pixel of the same size serves to gather the rows.
  const Image words({size, mask.bytes == 4 ? PixelKind::rgba : PixelKind::grey_alpha}, pixels, pitch);
  return unmask_pixels(words.bytes(), words.layout().row_bytes(), size, mask);
}

Image render(const std::string& path, const RenderSettings& settings, std::vector<std::string>* warnings) {
  const RenderOptions options = render_options(settings);
  return with_loader(path, settings.out, warnings, [&](Loader& loader) {
    const RenderShot shot = set_up_shot(loader, {{path}, ""}, options);
    return collect_rows(*shot.frame_rows(shot.moments.front()), loader.workers);
  });
}

CompareResult compare_images(const Image& expected, const Image& actual, const CompareRules& rules) {
  check_pair(expected, actual);
  Workers alone;
  const Comparison found = judge({file_of(expected), file_of(actual)}, Compared::colors, pixel_rules(rules),
                                 rules.max_pixels, alone);
  return {found.verdict == Verdict::same, found.pixels, found.box, found.first, describe_comparison(found)};
}

Image difference_image(const Image& expected, const Image& actual, const CompareRules& rules) {
  check_pair(expected, actual);
  return difference_picture(expected, actual, pixel_rules(rules));
}

GoldenSettings GoldenSettings::from_environment() {
  GoldenSettings settings;
  settings.update = environment_variable("SCANLOOM_UPDATE") == "1";
  settings.failures = environment_variable("SCANLOOM_FAILURES").value_or(settings.failures);
  return settings;
}

CompareResult check_golden(const Image& actual, const std::string& path, const CompareRules& rules,
                           const GoldenSettings& settings) {
  in_file(path, [&] {
    check_image(actual);
    check_is_visible(actual);
  });
  const Disk disk;
  std::optional<Image> golden;
  try {
    if (disk.stat(path).kind != FileKind::absent) golden = read_image(path);
  } catch (const Error&) {
    if (!settings.update) throw;
  }
  CompareResult result =
      golden ? compare_images(*golden, actual, rules)
             : CompareResult{.message = "new: there is no golden yet at " + disk.absolute(path)};
  if (!result.same && settings.update) {
    in_file(path, [&] { write_golden(disk, path, actual); });
    result.same = true;
    result.message = golden ? "updated" : "added";
  }
  result.message = path + ": " + result.message;
  if (!settings.failures.empty()) {
    const std::string stem = failure_stem(disk, settings.failures, path);
    const auto leave = [&](const std::string& file, std::string_view what, const Image* image) {
      if (image == nullptr) return disk.remove_file(file);
      write_whole_file(disk, file, encode_png(*image));
      result.message += fmt::format("\n  {}: {}", what, disk.absolute(file));
    };
    const Image difference = !result.same && golden ? difference_image(*golden, actual, rules) : Image();
    leave(stem + ".actual.png", "actual", result.same ? nullptr : &actual);
    leave(stem + ".diff.png", "difference", difference.width() > 0 ? &difference : nullptr);
  }
  if (!result.same) result.message += "\n  SCANLOOM_UPDATE=1 accepts it";
  return result;
}

}  // namespace scanloom
