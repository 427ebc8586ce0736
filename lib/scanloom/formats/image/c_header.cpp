#include "scanloom/formats/image/c_header.hpp"

#include <fmt/format.h>

#include <iterator>

#include "scanloom/base/hash.hpp"
#include "scanloom/formats/palette/palette_binary.hpp"
#include "scanloom/formats/sample_rows.hpp"
#include "scanloom/formats/source_code.hpp"

namespace scanloom {
namespace {

void append_c_bytes(std::string& text, ByteView bytes) {
  append_number_lines(text, std::vector<uint32_t>(bytes.begin(), bytes.end()), "  ", ",");
}

/// Closes the array that `text` ends in. The guard's value stands for the content, so that other content of
/// this name cannot vanish behind it.
std::string guarded_header(std::string_view kind, const std::string& id, const std::string& text,
                           const std::string& clash) {
  return fmt::format(
      "/* Made by scanloom. */\n#ifndef SCANLOOM_{0}_{1}\n#define SCANLOOM_{0}_{1} {2:#x}\n\n{3}\n"
      "#elif SCANLOOM_{0}_{1} + 0 != {2:#x}\n#error \"{4}\"\n#endif\n",
      kind, id, static_cast<uint32_t>(hash_of(as_bytes(text)).low), text + "};\n", clash);
}

std::string c_palette(const Palette& palette, const std::string& id) {
  std::string text = fmt::format(
      "enum {{ {0}_colors = {1}, {0}_transparent = {2} }};\n\n"
      "/* R, G, B, A */\nstatic const unsigned char {0}_palette[{1}][4] = {{\n",
      id, palette.size(), palette.transparent_index().value_or(-1));
  for (const Rgba color : palette.colors)
    text += fmt::format("  {{{:3}, {:3}, {:3}, {:3}}},\n", color.r, color.g, color.b, color.a);
  return text + "};\n";
}

}  // namespace

std::string c_identifier(std::string_view name) {
  std::string words;
  for (const uint8_t c : as_bytes(name)) {
    if (c >= 128) {
      words += fmt::format("{:02x}", c);
    } else if ((c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z')) {
      words += static_cast<char>(c);
    } else if (!words.empty() && words.back() != '_') {
      words += '_';
    }
  }
  if (words.ends_with('_')) words.pop_back();
  if (words.empty()) return "image";
  return words.front() <= '9' ? "image_" + words : words;
}

std::string encode_c_header(const Image& image, std::string_view name) {
  const std::string id = c_identifier(name);
  const std::string_view order = image.indexed() ? "i" : "rgba";
  std::string text = fmt::format("enum {{ {0}_width = {1}, {0}_height = {2}, {0}_channels = {3} }};\n", id,
                                 image.width(), image.height(), order.size());
  if (image.indexed()) text += c_palette(image.palette(), id);
  text +=
      fmt::format("\n/* By rows from the top: {} */\nstatic const unsigned char {}_pixels[{}] = {{\n",
                  image.indexed() ? "palette indices" : "R, G, B, A", id, image.size().area() * order.size());
  for (int y = 0; y < image.height(); ++y) append_c_bytes(text, row_samples(image, y, order));
  return guarded_header("IMAGE", id, text,
                        "another picture is named " + id + ": rename one, or convert them with --full-names");
}

std::string encode_c_palette_header(const Palette& palette, std::string_view name) {
  const std::string id = c_identifier(name);
  std::string text =
      c_palette(palette, id) +
      fmt::format("\n/* R, G, B at 6 bits, for port 0x3C9 */\nstatic const unsigned char {}_vga[768] = {{\n",
                  id);
  append_c_bytes(text, encode_vga_palette(palette, 6));
  return guarded_header("PALETTE", id, text, "another palette is named " + id);
}

std::string encode_c_table_header(ByteView table, std::string_view name) {
  const std::string id = c_identifier(name);
  std::string text =
      fmt::format("enum {{ {0}_rows = {1} }};\n\nstatic const unsigned char {0}_table[{2}] = {{\n", id,
                  table.size() / 256, table.size());
  append_c_bytes(text, table);
  return guarded_header("TABLE", id, text, "another table is named " + id);
}

}  // namespace scanloom
