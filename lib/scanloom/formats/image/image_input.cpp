#include "scanloom/formats/image/image_input.hpp"

#include <algorithm>
#include <array>

#include "scanloom/formats/image/aseprite/aseprite.hpp"
#include "scanloom/formats/image/bmp.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/dds/dds.hpp"
#include "scanloom/formats/image/gif/gif.hpp"
#include "scanloom/formats/image/jpeg/jpeg.hpp"
#include "scanloom/formats/image/pcx.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/formats/image/pnm.hpp"
#include "scanloom/formats/image/psd.hpp"
#include "scanloom/formats/image/spr.hpp"
#include "scanloom/formats/image/tga.hpp"

namespace scanloom {
namespace {

std::optional<ImageFormat> format_by_signature(ByteView file) {
  const std::string_view text = as_text(file);
  if (text.starts_with(png_signature.substr(0, 4))) return ImageFormat::png;
  if (text.starts_with("GIF87a") || text.starts_with("GIF89a")) return ImageFormat::gif;
  if (text.starts_with("\xFF\xD8\xFF")) return ImageFormat::jpeg;
  if (text.starts_with("DDS ")) return ImageFormat::dds;
  if (text.starts_with("8BPS")) return ImageFormat::psd;
  if (is_bmp(file)) return ImageFormat::bmp;
  if (has_tga_signature(file)) return ImageFormat::tga;
  if (is_pcx(file)) return ImageFormat::pcx;
  if (is_pnm(file)) return ImageFormat::pnm;
  if (is_aseprite(file)) return ImageFormat::aseprite;
  return std::nullopt;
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
  if (as_text(file).starts_with("version https://git-lfs")) {
    return Error("this is a Git LFS pointer, not the image itself").hint("run `git lfs pull`");
  }
  if (const std::string_view name = unread_format_name(as_text(file)); !name.empty()) {
    return unsupported(std::string(name) + " input");
  }
  return Error("the content is not an image that can be read")
      .hint("the formats are PNG, PCX, BMP, TGA, GIF, JPEG, DDS, Aseprite, PSD, PNM and SPR");
}

Sprite still_sprite(Image image) {
  Sprite sprite;
  sprite.frames.push_back({std::move(image)});
  return sprite;
}

Image decode_spr_with(ByteView file, const SprPalette& spr_palette) {
  check_spr(file);
  if (!spr_palette) throw Error("an SPR holds no colours").hint("give its palette file instead");
  return decode_spr(file, spr_palette());
}

}  // namespace

std::optional<ImageFormat> image_format_of(ByteView file, std::string_view extension) {
  // An SPR may start with any bytes, another format's signature too.
  if (extension == ".spr" && is_spr(file)) return ImageFormat::spr;
  if (const auto format = format_by_signature(file)) return format;
  if (extension == ".spr" && !file.empty()) return ImageFormat::spr;
  if (extension == ".tga" && !file.empty()) return ImageFormat::tga;
  return std::nullopt;
}

std::string_view image_format_name(ImageFormat format) {
  constexpr std::array<std::string_view, 11> names{"png",      "pcx", "bmp", "gif", "jpeg", "dds",
                                                   "aseprite", "psd", "pnm", "tga", "spr"};
  return names.at(static_cast<size_t>(format));
}

bool is_image_extension(std::string_view extension) {
  constexpr std::array<std::string_view, 16> extensions{".png", ".pcx",  ".spr", ".bmp", ".tga",      ".gif",
                                                        ".jpg", ".jpeg", ".dds", ".ase", ".aseprite", ".psd",
                                                        ".pnm", ".ppm",  ".pgm", ".pbm"};
  return std::ranges::find(extensions, extension) != extensions.end();
}

Sprite decode_sprite(Bytes file, std::string_view extension, Diagnostics& diagnostics, Workers& workers,
                     const SprPalette& spr_palette) {
  const std::optional<ImageFormat> format = image_format_of(file, extension);
  if (!format) throw not_an_image(file);
  switch (*format) {
    case ImageFormat::png:
      return still_sprite(collect_rows(*open_png(std::move(file), diagnostics), workers));
    case ImageFormat::pcx:
      return still_sprite(decode_pcx(file, diagnostics));
    case ImageFormat::bmp:
      return still_sprite(decode_bmp(file));
    case ImageFormat::gif:
      return decode_gif(file, diagnostics);
    case ImageFormat::jpeg:
      return still_sprite(decode_jpeg(file, diagnostics));
    case ImageFormat::tga:
      return still_sprite(decode_tga(file));
    case ImageFormat::dds:
      return still_sprite(decode_dds(file, diagnostics));
    case ImageFormat::aseprite:
      return decode_aseprite(file);
    case ImageFormat::psd:
      return still_sprite(decode_psd(file));
    case ImageFormat::pnm:
      return still_sprite(decode_pnm(file));
    case ImageFormat::spr:
      break;
  }
  return still_sprite(decode_spr_with(file, spr_palette));
}

}  // namespace scanloom
