#pragma once

// Every palette format behind one reader and one writer.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

enum class PaletteFormat { vga, jasc, riff, gpl, act, hex, paintnet, png, json };

/// The names that users give, in the order of PaletteFormat.
const std::vector<std::string_view>& palette_format_names();
/// The format that is written for an extension such as `.pal`.
std::optional<PaletteFormat> palette_format_for_extension(std::string_view extension);
/// Whether such a file in a folder is taken for a palette. `.txt` and `.json` files are only when named.
bool is_palette_extension(std::string_view extension);
/// Whether entries keep an alpha between 0 and 255.
bool holds_translucency(PaletteFormat format);
/// Whether it can say which entry is transparent.
bool holds_transparent_index(PaletteFormat format);

/// The format whose signature the bytes start with.
std::optional<PaletteFormat> palette_format_by_signature(ByteView bytes);
/// Goes by the signature, then by the look of the text, then by the size, and last by the extension.
std::optional<PaletteFormat> detect_palette_format(ByteView bytes, std::string_view extension);

/// Reads any format but `png`, which is an image. `pal_bits` is the depth of a raw palette that has no value
/// over 63.
Palette decode_palette(ByteView bytes, PaletteFormat format, int pal_bits = 6);

struct PaletteWriteOptions {
  PaletteFormat format = PaletteFormat::vga;
  /// Of the `vga` format.
  int pal_bits = 6;
  /// Of the `gpl` format.
  std::string name = {};

  /// The bits that the file keeps of each channel.
  [[nodiscard]] int bits() const { return format == PaletteFormat::vga ? pal_bits : 8; }
};

/// Writes any format but `png`, and warns of alpha that the format loses.
Bytes encode_palette(const Palette& palette, const PaletteWriteOptions& options, Diagnostics& warnings);

}  // namespace scanloom
