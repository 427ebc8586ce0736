#include "scanloom/formats/image/c_header.hpp"

#include <fmt/core.h>

#include <iterator>

#include "scanloom/base/hash.hpp"
#include "scanloom/formats/sample_rows.hpp"

namespace scanloom {
namespace {

void append_c_bytes(std::string& text, ByteView bytes) {
  constexpr size_t per_line = 16;
  for (size_t i = 0; i < bytes.size(); ++i) {
    const bool ends_line = i % per_line == per_line - 1 || i + 1 == bytes.size();
    text += fmt::format("{}{:3},{}", i % per_line == 0 ? "  " : " ", bytes[i], ends_line ? "\n" : "");
  }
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
  // The guard's value stands for the picture, so that another picture of this name cannot vanish behind it.
  return fmt::format(
      "/* Made by scanloom. */\n#ifndef SCANLOOM_IMAGE_{0}\n#define SCANLOOM_IMAGE_{0} {1:#x}\n\n{2}}};\n\n"
      "#elif SCANLOOM_IMAGE_{0} + 0 != {1:#x}\n"
      "#error \"another picture is named {0}: rename one, or convert them with --full-names\"\n#endif\n",
      id, static_cast<uint32_t>(hash_of(as_bytes(text)).low), text);
}

}  // namespace scanloom
