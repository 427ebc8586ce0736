#pragma once

// The chunks around a PNG's pixels. png.hpp has their layout.

#include <optional>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// How a PNG stores its pixels.
struct PngHeader {
  /// With a depth of 8 when `bits` is less.
  ImageLayout layout;
  int bits = 8;
  bool interlaced = false;
  /// The bytes of the grey or RGB pixel that is transparent, as they are once widened; empty for none.
  Bytes color_key = {};
  std::optional<Point> anchor = {};
  /// Its indices mean nothing.
  bool truecolor = false;

  /// Of a row of `width` pixels, without its filter's number.
  [[nodiscard]] size_t stored_row_bytes(int width) const;
};

struct PngContent {
  PngHeader header;
  Bytes zlib_stream;
};

/// Verifies every chunk that matters, and joins the pixel data in the file's own memory.
PngContent read_png_chunks(Bytes file, Diagnostics& diagnostics);

/// The signature and the chunks before the pixels, of a picture that is not interlaced. A colour key has 8
/// bits a sample.
void write_png_start(ByteWriter& out, const PngHeader& header);
void write_png_chunk(ByteWriter& out, std::string_view type, ByteView data);

}  // namespace scanloom
