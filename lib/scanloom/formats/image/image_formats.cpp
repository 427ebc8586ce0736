#include "scanloom/formats/image/image_formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/text.hpp"
#include "scanloom/formats/image/aseprite/aseprite.hpp"
#include "scanloom/formats/image/bmp.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/raw_pixels.hpp"
#include "scanloom/formats/image/dds/dds.hpp"
#include "scanloom/formats/image/gif/gif.hpp"
#include "scanloom/formats/image/jpeg/jpeg.hpp"
#include "scanloom/formats/image/pcx.hpp"
#include "scanloom/formats/image/pnm.hpp"
#include "scanloom/formats/image/psd.hpp"
#include "scanloom/formats/image/r16.hpp"
#include "scanloom/formats/image/spr.hpp"
#include "scanloom/formats/image/tga.hpp"
#include "scanloom/formats/sample_rows.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sheet/slices.hpp"

namespace scanloom {
namespace {

using Alpha = ImageFormat::Alpha;
using In = ImageFormat::Decoding&;
using Out = const ImageFormat::Encoding&;

Sprite still(Image image) {
  Sprite sprite;
  sprite.frames.push_back({std::move(image)});
  return sprite;
}

Sprite decode_png_sprite(In in) {
  std::optional<Point> anchor;
  Sprite sprite = still(collect_rows(*open_png(std::move(in.file), in.diagnostics, &anchor), in.workers));
  sprite.frames[0].anchor = anchor;
  return sprite;
}

Sprite decode_spr_sprite(In in) {
  check_spr(in.file);
  if (!in.options.spr_palette) throw Error("an SPR holds no colours").hint("give its palette file instead");
  return still(decode_spr(in.file, in.options.spr_palette()));
}

template <RawLayout Layout>
ImageFormat raw_format(std::string_view extension, Alpha alpha) {
  return {.name = extension.substr(1),
          .extensions = {extension},
          .output_name = extension.substr(1),
          .encode = [](Out out) { return encode_raw_words(out.image, Layout); },
          .alpha = alpha};
}

ImageFormat bare_index_format(std::string_view extension, Bytes (*encode)(Out)) {
  return {.name = extension.substr(1),
          .extensions = {extension},
          .output_name = extension.substr(1),
          .encode = encode,
          .alpha = Alpha::on_or_off,
          .needs_indices = true,
          .bare_indices = true};
}

std::vector<ImageFormat> formats_read_and_written() {
  return {
      {.name = "png",
       .extensions = {".png"},
       .title = "PNG",
       .has_signature = [](ByteView file) { return as_text(file).starts_with(png_signature.substr(0, 4)); },
       .decode = decode_png_sprite,
       .output_name = "png",
       .encode = [](Out out) { return encode_png(out.image, out.options.compression, out.workers); },
       .alpha = Alpha::all,
       .takes_16_bits = true},
      {.name = "pcx",
       .extensions = {".pcx"},
       .title = "PCX",
       .has_signature = is_pcx,
       .weak_signature = true,
       .decode = [](In in) { return still(decode_pcx(in.file, in.diagnostics)); },
       .output_name = "pcx",
       .encode = [](Out out) { return encode_pcx(out.image); }},
      {.name = "bmp",
       .extensions = {".bmp"},
       .title = "BMP",
       .has_signature = is_bmp,
       .decode = [](In in) { return still(decode_bmp(in.file)); },
       .output_name = "bmp",
       .encode = [](Out out) { return encode_bmp(out.image); },
       .alpha = Alpha::truecolor_only},
      {.name = "tga",
       .extensions = {".tga"},
       .title = "TGA",
       .has_signature = has_tga_signature,
       .known_by_extension = true,
       .decode = [](In in) { return still(decode_tga(in.file)); },
       .output_name = "tga",
       .encode = [](Out out) { return encode_tga(out.image); },
       .alpha = Alpha::all},
      {.name = "gif",
       .extensions = {".gif"},
       .title = "GIF",
       .has_signature =
           [](ByteView file) {
             return as_text(file).starts_with("GIF87a") || as_text(file).starts_with("GIF89a");
           },
       .decode = [](In in) { return decode_gif(in.file, in.diagnostics, in.options.frame); },
       .picks_frame = true,
       .output_name = "gif",
       .encode = [](Out out) { return encode_gif(still(out.image)); },
       .encode_animation = encode_gif,
       .alpha = Alpha::on_or_off,
       .needs_indices = true},
      {.name = "jpeg",
       .extensions = {".jpg", ".jpeg"},
       .title = "JPEG",
       .has_signature = [](ByteView file) { return as_text(file).starts_with("\xFF\xD8\xFF"); },
       .decode = [](In in) { return still(decode_jpeg(in.file, in.diagnostics, in.options.as_stored)); },
       .output_name = "jpg",
       .encode = [](Out out) { return encode_jpeg(out.image, out.options.quality); }},
      {.name = "spr",
       .extensions = {".spr"},
       .title = "SPR",
       .known_by_extension = true,
       .has_size = is_spr,
       .decode = decode_spr_sprite,
       .output_name = "spr",
       .encode = [](Out out) { return encode_spr(out.image); },
       .alpha = Alpha::on_or_off,
       .needs_indices = true},
  };
}

std::vector<ImageFormat> formats_only_read() {
  return {
      {.name = "dds",
       .extensions = {".dds"},
       .title = "DDS",
       .has_signature = [](ByteView file) { return as_text(file).starts_with("DDS "); },
       .decode = [](In in) { return still(decode_dds(in.file, in.diagnostics)); }},
      {.name = "aseprite",
       .extensions = {".ase", ".aseprite"},
       .title = "Aseprite",
       .has_signature = is_aseprite,
       .weak_signature = true,
       .decode = [](In in) { return decode_aseprite(in.file, in.diagnostics, in.options.layers); }},
      {.name = "psd",
       .extensions = {".psd"},
       .title = "PSD",
       .has_signature = [](ByteView file) { return as_text(file).starts_with("8BPS"); },
       .decode = [](In in) { return still(decode_psd(in.file, in.diagnostics)); }},
      {.name = "pnm",
       .extensions = {".pnm", ".ppm", ".pgm", ".pbm"},
       .title = "PNM",
       .has_signature = is_pnm,
       .weak_signature = true,
       .decode = [](In in) { return still(decode_pnm(in.file)); }},
      {.name = "r16",
       .extensions = {".r16", ".raw"},
       .title = "R16",
       .known_by_extension = true,
       .has_size = is_r16,
       .only_when_named = true,
       .decode = [](In in) { return still(decode_r16(in.file, in.diagnostics)); }},
  };
}

std::vector<ImageFormat> formats_only_written() {
  return {
      raw_format<RawLayout{2, 0, 5, 5, 5}>(".rgb555", Alpha::none),
      raw_format<RawLayout{2, 1, 5, 5, 5}>(".argb1555", Alpha::on_or_off),
      raw_format<RawLayout{2, 0, 5, 6, 5}>(".rgb565", Alpha::none),
      raw_format<RawLayout{4, 0, 8, 8, 8}>(".xrgb8888", Alpha::none),
      raw_format<RawLayout{4, 8, 8, 8, 8}>(".argb8888", Alpha::all),
      {.name = "rgb888",
       .extensions = {".rgb888"},
       .output_name = "rgb888",
       .encode = [](Out out) { return encode_raw_rgb(out.image); }},
      raw_format<RawLayout{2, 0, 5, 5, 5, true}>(".bgr555", Alpha::none),
      bare_index_format(".index8",
                        [](Out out) { return Bytes(out.image.bytes().begin(), out.image.bytes().end()); }),
      bare_index_format(".modex", [](Out out) { return encode_mode_x(out.image); }),
      bare_index_format(".planar", [](Out out) { return encode_bitplanes(out.image, out.options.planes); }),
      {.name = "mask",
       .extensions = {".mask.png"},
       .output_name = "mask",
       .encode =
           [](Out out) {
             return encode_png(transparency_mask(out.image), out.options.compression, out.workers);
           },
       .alpha = Alpha::on_or_off,
       .takes_16_bits = true},
      {.name = "c",
       .extensions = {".h", ".c", ".hpp"},
       .output_name = "c",
       .encode =
           [](Out out) {
             return to_bytes(encode_c_header(with_one_transparent_index(out.image), out.options.name));
           },
       .alpha = Alpha::all}};
}

template <typename Matches>
const ImageFormat* find_format(Matches&& matches) {
  const auto found = std::ranges::find_if(image_formats(), matches);
  return found == image_formats().end() ? nullptr : &*found;
}

bool has_extension(const ImageFormat& format, std::string_view extension) {
  return std::ranges::count(format.extensions, extension) > 0;
}

/// Of the other formats that artists hand in; empty when it is none of them.
std::string_view unread_format_name(std::string_view text) {
  if (text.starts_with("RIFF") && text.find("WEBP") == 8) return "WebP";
  if (text.starts_with("II*") || text.starts_with({"MM\0*", 4})) return "TIFF";
  if (text.substr(0, 8).ends_with("ftyp")) return "HEIF, AVIF or video";
  if (text.starts_with("gimp xcf")) return "GIMP XCF";
  return {};
}

Error not_an_image(ByteView file) {
  if (file.empty()) return Error("the file is empty");
  if (as_text(file).starts_with("version https://git-lfs"))
    return Error("this is a Git LFS pointer, not the image itself").hint("run `git lfs pull`");
  if (const std::string_view name = unread_format_name(as_text(file)); !name.empty())
    return unsupported(std::string(name) + " input");
  std::vector<std::string> titles;
  for (const ImageFormat& format : image_formats()) {
    if (format.decode != nullptr) titles.emplace_back(format.title);
  }
  return Error("the content is not an image that can be read")
      .hint(fmt::format("the formats are {} and {}", join({titles.begin(), titles.end() - 1}, ", "),
                        titles.back()));
}

bool has_partial_alpha(const Image& image) {
  if (!has_transparency(image)) return false;
  for (int y = 0; y < image.height(); ++y) {
    if (std::ranges::any_of(row_samples(image, y, "a"), [](uint8_t alpha) { return alpha % 255 != 0; }))
      return true;
  }
  return false;
}

void warn_of_losses(const Image& image, const ImageFormat& format, Diagnostics& diagnostics) {
  const bool no_alpha =
      format.alpha == Alpha::none || (format.alpha == Alpha::truecolor_only && image.indexed());
  if (no_alpha && has_transparency(image)) {
    diagnostics.warn(
        fmt::format("{}{} holds no transparency, so transparent pixels become opaque in their own colour; "
                    "png and tga keep it, and the format mask saves it apart",
                    format.alpha == Alpha::none ? "" : "indexed ", format.output_name));
  }
  if (format.alpha == Alpha::on_or_off && has_partial_alpha(image)) {
    diagnostics.warn(
        fmt::format("{} holds no partial transparency, so those pixels become transparent or opaque",
                    format.output_name));
  }
  if (image.depth() == 16 && !format.takes_16_bits) {
    diagnostics.warn(fmt::format("{} holds no 16-bit samples, so their low bytes are lost; png keeps them",
                                 format.output_name));
  }
}

}  // namespace

const std::vector<ImageFormat>& image_formats() {
  static const std::vector<ImageFormat> formats = [] {
    std::vector<ImageFormat> all = formats_read_and_written();
    std::ranges::move(formats_only_read(), std::back_inserter(all));
    std::ranges::move(formats_only_written(), std::back_inserter(all));
    return all;
  }();
  return formats;
}

const ImageFormat* image_format_of(ByteView file, std::string_view extension) {
  const ImageFormat* const named = find_format([&](const ImageFormat& format) {
    return format.known_by_extension && has_extension(format, extension);
  });
  if (named != nullptr && named->has_size != nullptr && named->has_size(file)) return named;
  for (const bool weak : {false, true}) {
    const ImageFormat* const found = find_format([&](const ImageFormat& format) {
      return format.has_signature != nullptr && format.weak_signature == weak && format.has_signature(file);
    });
    if (found != nullptr) return found;
  }
  return file.empty() ? nullptr : named;
}

bool is_image_extension(std::string_view extension) {
  return nullptr != find_format([&](const ImageFormat& format) {
           return format.decode != nullptr && !format.only_when_named && has_extension(format, extension);
         });
}

Sprite decode_sprite(Bytes file, std::string_view extension, Diagnostics& diagnostics, Workers& workers,
                     const DecodeOptions& options) {
  const ImageFormat* const format = image_format_of(file, extension);
  if (format == nullptr) throw not_an_image(file);
  ImageFormat::Decoding decoding{std::move(file), diagnostics, workers, options};
  Sprite sprite = format->decode(decoding);
  if (options.frame && !format->picks_frame) return only_frame(std::move(sprite), *options.frame);
  return sprite;
}

Sprite only_frame(Sprite sprite, int frame) {
  check_has_frame(frame, std::ssize(sprite.frames));
  std::swap(sprite.frames.front(), sprite.frames[frame]);
  sprite.frames.resize(1);
  sprite.tags.clear();
  sprite.slices = slices_within(sprite.slices, frame, 1);
  return sprite;
}

std::vector<const ImageFormat*> output_formats() {
  std::vector<const ImageFormat*> formats;
  for (const ImageFormat& format : image_formats()) {
    if (format.encode != nullptr) formats.push_back(&format);
  }
  return formats;
}

const ImageFormat* output_format_of(std::string_view extension) {
  return find_format([&](const ImageFormat& format) {
    return format.encode != nullptr && has_extension(format, extension);
  });
}

Bytes encode_image(const Image& image, const ImageFormat& format, const EncodeOptions& options,
                   Diagnostics& diagnostics, Workers& workers) {
  if (format.needs_indices && !image.indexed())
    throw Error(fmt::format("{} holds indexed pictures only", format.output_name)).hint("give a palette");
  warn_of_losses(image, format, diagnostics);
  return format.encode({image, options, workers});
}

Bytes encode_animation(const Sprite& sprite, const ImageFormat& format, Diagnostics& diagnostics) {
  for (const Frame& frame : sprite.frames) warn_of_losses(frame.image, format, diagnostics);
  return format.encode_animation(sprite);
}

}  // namespace scanloom
