// JASC       "JASC-PAL", "0100", the count, then "R G B" lines, with alpha as an optional fourth column.
// GIMP       "GIMP Palette", optional "Name:", "Columns:" and "Channels: RGBA" lines, "#" comments, then
//            "R G B name" or "R G B A name" lines.
// HEX        One "rrggbb" a line, with an optional "#". Only after "#" may alpha follow.
// Paint.NET  ";" comments, and one "AARRGGBB" a line.
// JSON       {"colors": ["#rrggbb", ...]}, as in schemas/palette.schema.json.

#include "scanloom/formats/palette/palette_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

/// A line that is not blank, trimmed.
struct PaletteLine {
  std::string_view text;
  int number = 0;

  [[nodiscard]] Error error(const std::string& message) const {
    return Error(message).at(fmt::format("line {}", number));
  }
  [[nodiscard]] Error expected(std::string_view what) const {
    return error(fmt::format("expected {}, found {}", what, Json(text.substr(0, 40)).dump_line()));
  }
};

std::vector<PaletteLine> palette_lines(ByteView bytes) {
  limits::check(std::ssize(bytes), limits::palette_text_bytes, "bytes of palette text");
  std::string_view text = file_text(bytes);
  if (text.ends_with('\x1A')) text.remove_suffix(1);  // DOS editors end a file so.
  std::vector<PaletteLine> lines;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!trim(line).empty()) lines.push_back({trim(line), number});
  }
  return lines;
}

void add_palette_line(Palette& palette, const PaletteLine& line, Rgba color) {
  if (palette.size() == limits::palette_colors) {
    throw line.error(fmt::format("a palette holds at most {} colours", limits::palette_colors));
  }
  palette.colors.push_back(color);
}

Palette with_some_colors(Palette palette) {
  if (palette.colors.empty()) throw Error("the palette has no colours");
  return palette;
}

/// The first 3 or 4 words of a line as a colour.
Rgba decimal_color(const PaletteLine& line, size_t channels) {
  const std::vector<std::string_view> words = split_words(line.text);
  std::array<uint8_t, 4> values{0, 0, 0, 255};
  for (size_t i = 0; i < channels; ++i) {
    const int64_t value = i < words.size() ? parse_integer(words[i]).value_or(-1) : -1;
    if (value < 0 || value > 255) throw line.expected(fmt::format("{} numbers from 0 to 255", channels));
    values.at(i) = static_cast<uint8_t>(value);
  }
  return {values[0], values[1], values[2], values[3]};
}

void check_palette_signature(const std::vector<PaletteLine>& lines, std::string_view signature) {
  if (lines.empty()) throw Error("the file is empty");
  if (!equal_ignoring_case(lines[0].text, signature)) throw lines[0].expected(Json(signature).dump_line());
}

size_t gpl_channel_count(const PaletteLine& line) {
  const std::string value = lower_case(trim(line.text.substr(line.text.find(':') + 1)));
  if (value != "rgb" && value != "rgba") throw line.expected("the channels RGB or RGBA");
  return value.size();
}

/// GIMP itself does not know the alpha column, so a transparent entry 0, which goes without saying, does
/// not earn one.
bool gpl_needs_alpha(const Palette& palette) {
  for (int index = 0; index < palette.size(); ++index) {
    const uint8_t alpha = palette.colors[index].a;
    if (alpha != 255 && (index > 0 || alpha > 0)) return true;
  }
  return false;
}

}  // namespace

Palette decode_jasc_palette(ByteView bytes) {
  const std::vector<PaletteLine> lines = palette_lines(bytes);
  check_palette_signature(lines, "JASC-PAL");
  if (lines.size() < 3) throw Error("the file ends before the colour count");
  if (lines[1].text != "0100") throw lines[1].expected("the version 0100");
  const std::optional<int64_t> count = parse_integer(lines[2].text);
  if (!count) throw lines[2].expected("the colour count");
  Palette palette;
  for (const PaletteLine& line : std::span(lines).subspan(3)) {
    const size_t columns = split_words(line.text).size();
    if (columns > 4) throw line.expected("3 or 4 numbers");
    add_palette_line(palette, line, decimal_color(line, std::max<size_t>(columns, 3)));
  }
  if (palette.size() != *count) {
    throw lines[2].error(
        fmt::format("the count is {}, but the file lists {}", *count, counted(palette.size(), "colour")));
  }
  return with_some_colors(std::move(palette));
}

std::string encode_jasc_palette(const Palette& palette) {
  std::string text = fmt::format("JASC-PAL\r\n0100\r\n{}\r\n", palette.size());
  for (const Rgba color : palette.colors) text += fmt::format("{} {} {}\r\n", color.r, color.g, color.b);
  return text;
}

Palette decode_gpl_palette(ByteView bytes) {
  const std::vector<PaletteLine> lines = palette_lines(bytes);
  check_palette_signature(lines, "GIMP Palette");
  Palette palette;
  size_t channels = 3;
  for (const PaletteLine& line : std::span(lines).subspan(1)) {
    const std::string key = lower_case(trim(line.text.substr(0, line.text.find(':'))));
    if (line.text.starts_with('#') || key == "name" || key == "columns") continue;
    if (key == "channels") {
      channels = gpl_channel_count(line);
    } else {
      add_palette_line(palette, line, decimal_color(line, channels));
    }
  }
  return with_some_colors(std::move(palette));
}

std::string encode_gpl_palette(const Palette& palette, std::string_view name, Diagnostics& warnings) {
  std::string one_line(name.empty() ? "Palette" : name);
  std::ranges::replace_if(
      one_line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  const bool alpha = gpl_needs_alpha(palette);
  if (alpha) {
    warnings.warn(
        "its transparency needs the line \"Channels: RGBA\", which Aseprite reads and GIMP takes for a "
        "colour, "
        "shifting every index by one; for GIMP, write an .act or a .png");
  }
  std::string text =
      fmt::format("GIMP Palette\nName: {}\nColumns: 16\n{}#\n", one_line, alpha ? "Channels: RGBA\n" : "");
  for (int index = 0; index < palette.size(); ++index) {
    const Rgba color = palette.colors[index];
    text += fmt::format("{:3} {:3} {:3}{}\tIndex {}\n", color.r, color.g, color.b,
                        alpha ? fmt::format(" {:3}", color.a) : "", index);
  }
  return text;
}

Palette decode_hex_palette(ByteView bytes) {
  Palette palette;
  for (const PaletteLine& line : palette_lines(bytes)) {
    const std::optional<Rgba> color = parse_color(line.text);
    // Eight bare digits could have their alpha at either end.
    if (!color || line.text.size() == 8) throw line.expected("a colour as rrggbb, #rrggbb or #rrggbbaa");
    add_palette_line(palette, line, *color);
  }
  return with_some_colors(std::move(palette));
}

std::string encode_hex_palette(const Palette& palette) {
  std::string text;
  for (const Rgba color : palette.colors) text += fmt::format("{:06x}\n", color.packed() >> 8);
  return text;
}

Palette decode_paintnet_palette(ByteView bytes) {
  Palette palette;
  for (const PaletteLine& line : palette_lines(bytes)) {
    const std::string_view digits = trim(line.text.substr(0, line.text.find(';')));
    if (digits.empty()) continue;
    const std::optional<Rgba> read = parse_color(digits);
    if (!read || digits.starts_with('#')) throw line.expected("a colour as AARRGGBB");
    add_palette_line(palette, line, digits.size() == 6 ? *read : Rgba{read->g, read->b, read->a, read->r});
  }
  return with_some_colors(std::move(palette));
}

std::string encode_paintnet_palette(const Palette& palette, Diagnostics& warnings) {
  constexpr int paintnet_colors = 96;
  if (palette.size() > paintnet_colors) {
    warnings.warn(fmt::format("Paint.NET shows only the first {} of these {} colours", paintnet_colors,
                              palette.size()));
  }
  std::string text = fmt::format("; paint.net Palette File\r\n; Colors: {}\r\n", palette.size());
  for (const Rgba color : palette.colors)
    text += fmt::format("{:02X}{:06X}\r\n", color.a, color.packed() >> 8);
  return text;
}

Palette decode_json_palette(ByteView bytes) {
  const Json document = Json::parse(bytes);
  const JsonField root(document);
  root.allow_document_keys({"colors"});
  Palette palette;
  for (const JsonField& color : root["colors"].items()) {
    if (palette.size() == limits::palette_colors) {
      throw color.error(fmt::format("a palette holds at most {} colours", limits::palette_colors));
    }
    palette.colors.push_back(read_color(color));
  }
  return with_some_colors(std::move(palette));
}

std::string encode_json_palette(const Palette& palette) {
  Json colors = Json::array();
  for (const Rgba color : palette.colors) colors.push(to_json(color));
  return Json::object({{"version", 1}, {"colors", std::move(colors)}}).dump();
}

}  // namespace scanloom
