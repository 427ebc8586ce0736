#include "scanloom/formats/palette/palette_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/palette/palette_binary.hpp"
#include "scanloom/formats/palette/palette_text.hpp"
#include "scanloom/model/color_depth.hpp"

namespace scanloom {
namespace {

/// The first line that is not blank, without a BOM.
std::string_view first_palette_line(ByteView bytes) {
  const std::string_view text = trim(without_bom(as_text(bytes)));
  const std::string_view line = text.substr(0, text.find('\n'));
  return trim(line.substr(0, line.find('\r')));
}

/// Text that is 768 bytes long by chance is told from a raw palette by its name or by its many lines.
bool is_palette_text(ByteView bytes, std::optional<PaletteFormat> named) {
  if (named && named != PaletteFormat::vga && named != PaletteFormat::act) return !has_control_bytes(bytes);
  return is_plain_text(bytes) && (bytes.size() != raw_palette_bytes || std::ranges::count(bytes, '\n') >= 24);
}

std::optional<PaletteFormat> palette_format_by_first_line(std::string_view line) {
  if (line.starts_with('{') || line.starts_with("//") || line.starts_with("/*")) return PaletteFormat::json;
  if (line.starts_with(';')) return PaletteFormat::paintnet;
  if (!parse_color(line)) return std::nullopt;
  return line.size() == 8 ? PaletteFormat::paintnet : PaletteFormat::hex;
}

void warn_of_lost_alpha(const Palette& palette, PaletteFormat format, Diagnostics& warnings) {
  if (format == PaletteFormat::act && std::ranges::count(palette.colors, 0, &Rgba::a) > 1) {
    warnings.warn(fmt::format("several entries are transparent, and the act format marks only the first, {}",
                              palette.transparent_index().value_or(0)));
  }
  if (const int index = palette.transparent_index().value_or(0);
      index > 0 && !holds_transparent_index(format)) {
    warnings.warn(
        fmt::format("entry {} is transparent, and the {} format cannot say so, which leaves entry 0 to be "
                    "taken for it; act, png and json keep it",
                    index, palette_format_names()[static_cast<size_t>(format)]));
  }
  const auto found = std::ranges::find_if(palette.colors, is_translucent);
  if (holds_translucency(format) || found == palette.colors.end()) return;
  warnings.warn(
      fmt::format("entry {} is {}, and the {} format has no alpha; gpl, paintnet, png and json keep it",
                  found - palette.colors.begin(), color_text(*found),
                  palette_format_names()[static_cast<size_t>(format)]));
}

}  // namespace

const std::vector<std::string_view>& palette_format_names() {
  static const std::vector<std::string_view> names{"vga", "jasc",     "riff", "gpl", "act",
                                                   "hex", "paintnet", "png",  "json"};
  return names;
}

std::optional<PaletteFormat> palette_format_for_extension(std::string_view extension) {
  constexpr std::array<std::string_view, 9> extensions{".pal", ".jasc", ".riff", ".gpl", ".act",
                                                       ".hex", ".txt",  ".png",  ".json"};
  const auto found = std::ranges::find(extensions, extension) - extensions.begin();
  if (found == std::ssize(extensions)) return std::nullopt;
  return static_cast<PaletteFormat>(found);
}

bool is_palette_extension(std::string_view extension) {
  return palette_format_for_extension(extension) && extension != ".txt" && extension != ".json";
}

bool holds_translucency(PaletteFormat format) {
  return format == PaletteFormat::gpl || format == PaletteFormat::paintnet || format == PaletteFormat::png ||
         format == PaletteFormat::json;
}

bool holds_transparent_index(PaletteFormat format) {
  return holds_translucency(format) || format == PaletteFormat::act;
}

std::optional<PaletteFormat> palette_format_by_signature(ByteView bytes) {
  if (as_text(bytes).starts_with("\x89PNG")) return PaletteFormat::png;
  if (is_riff_palette(bytes)) return PaletteFormat::riff;
  const std::string_view line = first_palette_line(bytes.first(std::min<size_t>(bytes.size(), 256)));
  if (equal_ignoring_case(line, "JASC-PAL")) return PaletteFormat::jasc;
  if (equal_ignoring_case(line, "GIMP Palette")) return PaletteFormat::gpl;
  return std::nullopt;
}

std::optional<PaletteFormat> detect_palette_format(ByteView bytes, std::string_view extension) {
  if (const auto format = palette_format_by_signature(bytes)) return format;
  const std::optional<PaletteFormat> named = palette_format_for_extension(extension);
  if (is_palette_text(bytes, named)) {
    const std::optional<PaletteFormat> format = palette_format_by_first_line(first_palette_line(bytes));
    return format ? format : named;
  }
  if (bytes.size() == counted_act_bytes) return PaletteFormat::act;
  if (bytes.size() == raw_palette_bytes && named != PaletteFormat::act) return PaletteFormat::vga;
  // Any text reader says that UTF-16 is the fault, where a binary one would blame the size.
  const std::string_view start = as_text(bytes).substr(0, 4);
  const bool is_utf16 =
      (start.starts_with("\xFF\xFE") && start.ends_with('\0')) || start.starts_with({"\xFE\xFF\0", 3});
  return is_utf16 && bytes.size() != raw_palette_bytes ? PaletteFormat::jasc : named;
}

Palette decode_palette(ByteView bytes, PaletteFormat format, int pal_bits) {
  switch (format) {
    case PaletteFormat::vga:
      return decode_vga_palette(bytes, pal_bits);
    case PaletteFormat::jasc:
      return decode_jasc_palette(bytes);
    case PaletteFormat::riff:
      return decode_riff_palette(bytes);
    case PaletteFormat::gpl:
      return decode_gpl_palette(bytes);
    case PaletteFormat::act:
      return decode_act_palette(bytes);
    case PaletteFormat::hex:
      return decode_hex_palette(bytes);
    case PaletteFormat::paintnet:
      return decode_paintnet_palette(bytes);
    case PaletteFormat::json:
      return decode_json_palette(bytes);
    case PaletteFormat::png:
      break;
  }
  throw Error("a PNG palette is read as an image");
}

Bytes encode_palette(const Palette& palette, const PaletteWriteOptions& options, Diagnostics& warnings) {
  warn_of_lost_alpha(palette, options.format, warnings);
  switch (options.format) {
    case PaletteFormat::vga:
      warnings.note(Need::raw_palette);
      return encode_vga_palette(palette, options.pal_bits);
    case PaletteFormat::jasc:
      return to_bytes(encode_jasc_palette(palette));
    case PaletteFormat::riff:
      return encode_riff_palette(palette);
    case PaletteFormat::gpl:
      return to_bytes(encode_gpl_palette(palette, options.name, warnings));
    case PaletteFormat::act:
      return encode_act_palette(palette);
    case PaletteFormat::hex:
      return to_bytes(encode_hex_palette(palette));
    case PaletteFormat::paintnet:
      return to_bytes(encode_paintnet_palette(palette, warnings));
    case PaletteFormat::json:
      return to_bytes(encode_json_palette(palette));
    case PaletteFormat::png:
      break;
  }
  throw Error("a PNG palette is written as an image");
}

}  // namespace scanloom
