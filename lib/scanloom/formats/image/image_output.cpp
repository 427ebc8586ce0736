#include "scanloom/formats/image/image_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "scanloom/base/error.hpp"
#include "scanloom/formats/image/bmp.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/formats/image/common/raw_pixels.hpp"
#include "scanloom/formats/image/gif/gif.hpp"
#include "scanloom/formats/image/jpeg/jpeg.hpp"
#include "scanloom/formats/image/pcx.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/image/spr.hpp"
#include "scanloom/formats/image/tga.hpp"
#include "scanloom/formats/sample_rows.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

enum class AlphaHeld { none, on_or_off, truecolor_only, all };

struct OutputTraits {
  std::string_view name;
  std::string_view extension;
  AlphaHeld alpha;
};

/// By OutputFormat.
constexpr std::array<OutputTraits, 15> output_traits{{
    {"png", ".png", AlphaHeld::all},
    {"pcx", ".pcx", AlphaHeld::none},
    {"bmp", ".bmp", AlphaHeld::truecolor_only},
    {"tga", ".tga", AlphaHeld::all},
    {"gif", ".gif", AlphaHeld::on_or_off},
    {"jpg", ".jpg", AlphaHeld::none},
    {"spr", ".spr", AlphaHeld::on_or_off},
    {"rgb555", ".rgb555", AlphaHeld::none},
    {"argb1555", ".argb1555", AlphaHeld::on_or_off},
    {"rgb565", ".rgb565", AlphaHeld::none},
    {"xrgb8888", ".xrgb8888", AlphaHeld::none},
    {"argb8888", ".argb8888", AlphaHeld::all},
    {"rgb888", ".rgb888", AlphaHeld::none},
    {"mask", ".mask.png", AlphaHeld::on_or_off},
    {"c", ".h", AlphaHeld::all},
}};

const OutputTraits& traits_of_output(OutputFormat format) {
  return output_traits.at(static_cast<size_t>(format));
}

bool has_partial_alpha(const Image& image) {
  if (!has_transparency(image)) return false;
  for (int y = 0; y < image.height(); ++y) {
    if (std::ranges::any_of(row_samples(image, y, "a"), [](uint8_t alpha) { return alpha % 255 != 0; }))
      return true;
  }
  return false;
}

void warn_of_output_losses(const Image& image, OutputFormat format, Diagnostics& diagnostics) {
  const OutputTraits& traits = traits_of_output(format);
  const bool no_alpha =
      traits.alpha == AlphaHeld::none || (traits.alpha == AlphaHeld::truecolor_only && image.indexed());
  if (no_alpha && has_transparency(image)) {
    diagnostics.warn(
        fmt::format("{}{} holds no transparency, so transparent pixels become opaque in their own colour; "
                    "png and tga keep it, and --to mask saves it apart",
                    traits.alpha == AlphaHeld::none ? "" : "indexed ", traits.name));
  }
  if (traits.alpha == AlphaHeld::on_or_off && has_partial_alpha(image)) {
    diagnostics.warn(fmt::format(
        "{} holds no partial transparency, so those pixels become transparent or opaque", traits.name));
  }
  if (image.depth() == 16 && format != OutputFormat::png && format != OutputFormat::mask) {
    diagnostics.warn(
        fmt::format("{} holds no 16-bit samples, so their low bytes are lost; png keeps them", traits.name));
  }
}

Bytes bytes_of_c_header(const Image& image, std::string_view name) {
  const std::string text = encode_c_header(image, name);
  return {text.begin(), text.end()};
}

}  // namespace

const std::vector<std::string_view>& output_format_names() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all(output_traits.size());
    std::ranges::transform(output_traits, all.begin(), &OutputTraits::name);
    return all;
  }();
  return names;
}

std::string_view output_extension(OutputFormat format) {
  return traits_of_output(format).extension;
}

std::optional<OutputFormat> output_format_of(std::string_view extension) {
  if (extension == ".jpeg") return OutputFormat::jpg;
  if (extension == ".c" || extension == ".hpp") return OutputFormat::c;
  const auto* found = std::ranges::find(output_traits, extension, &OutputTraits::extension);
  if (found == output_traits.end()) return std::nullopt;
  return static_cast<OutputFormat>(found - output_traits.begin());
}

bool needs_indices(OutputFormat format) {
  return format == OutputFormat::gif || format == OutputFormat::spr;
}

bool holds_animation(OutputFormat format) {
  return format == OutputFormat::gif;
}

Bytes encode_image(const Image& image, OutputFormat format, const EncodeOptions& options,
                   Diagnostics& diagnostics, Workers& workers) {
  if (needs_indices(format) && !image.indexed()) {
    throw Error(fmt::format("{} holds indexed pictures only", traits_of_output(format).name))
        .hint("give a palette");
  }
  warn_of_output_losses(image, format, diagnostics);
  switch (format) {
    case OutputFormat::png:
      return encode_png(image, options.compression, workers);
    case OutputFormat::pcx:
      return encode_pcx(image);
    case OutputFormat::bmp:
      return encode_bmp(image);
    case OutputFormat::tga:
      return encode_tga(image);
    case OutputFormat::gif:
      return encode_gif({{image}});
    case OutputFormat::jpg:
      return encode_jpeg(image, options.quality);
    case OutputFormat::spr:
      return encode_spr(image);
    case OutputFormat::rgb555:
      return encode_raw_words(image, {2, 0, 5, 5, 5});
    case OutputFormat::argb1555:
      return encode_raw_words(image, {2, 1, 5, 5, 5});
    case OutputFormat::rgb565:
      return encode_raw_words(image, {2, 0, 5, 6, 5});
    case OutputFormat::xrgb8888:
      return encode_raw_words(image, {4, 0, 8, 8, 8});
    case OutputFormat::argb8888:
      return encode_raw_words(image, {4, 8, 8, 8, 8});
    case OutputFormat::rgb888:
      return encode_raw_rgb(image);
    case OutputFormat::mask:
      return encode_png(transparency_mask(image), options.compression, workers);
    case OutputFormat::c:
      break;
  }
  return bytes_of_c_header(image, options.name);
}

Bytes encode_frames(const std::vector<Frame>& frames, OutputFormat format, const EncodeOptions& options,
                    Diagnostics& diagnostics, Workers& workers) {
  if (holds_animation(format)) {
    for (const Frame& frame : frames) warn_of_output_losses(frame.image, format, diagnostics);
    return encode_gif(frames);
  }
  if (frames.size() != 1) {
    throw Error(fmt::format("{} holds one frame, not {}", traits_of_output(format).name, frames.size()))
        .hint("choose one with --frame");
  }
  return encode_image(frames.front().image, format, options, diagnostics, workers);
}

}  // namespace scanloom
