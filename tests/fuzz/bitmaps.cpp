// PCX, BMP, TGA, PNM, PSD and SPR: headers followed by plain or run-length pixels.

#include <cstdlib>

#include "fuzz/image_limits.hpp"
#include "scanloom/formats/image/image_formats.hpp"
#include "scanloom/formats/image/spr.hpp"

namespace scanloom {
namespace {

/// Only a BMP's runs can skip any number of pixels.
bool is_vast_bmp(ByteView bytes) {
  if (bytes.size() < 26 || fuzzed_word(bytes, 14) == 12) return false;
  ByteReader in(bytes.subspan(18));
  const int64_t width = in.i32();
  return std::abs(width * in.i32()) > fuzzed_pixels;
}

}  // namespace

void fuzz_bitmaps(ByteView bytes) {
  const std::string_view extension = is_spr(bytes) ? ".spr" : ".tga";
  const ImageFormat* const found = image_format_of(bytes, extension);
  const std::string_view format = found != nullptr ? found->name : "";
  // These have targets of their own.
  if (format == "gif" || format == "aseprite") return;
  if (format == "bmp" && is_vast_bmp(bytes)) return;
  Diagnostics warnings;
  Workers alone;
  decode_sprite({bytes.begin(), bytes.end()}, extension, warnings, alone,
                {[] { return Palette{std::vector<Rgba>(16)}; }});
}

}  // namespace scanloom
