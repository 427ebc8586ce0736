#include "scanloom/formats/image/png/png.hpp"

#include <algorithm>
#include <stdexcept>

#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/image/png/png_chunks.hpp"
#include "scanloom/ops/compare/compare.hpp"

namespace scanloom {
namespace {

/// Mutations would never get past the checksums, so these are put right. Rows may be given uncompressed, in
/// a chunk named `rows`.
Bytes png_with_right_checksums(ByteView bytes) {
  ByteReader in(bytes);
  ByteWriter out;
  out.append(in.take(png_signature.size()));
  while (in.remaining() > 0) {
    const size_t size = in.u32_big();
    const std::string_view type = as_text(in.take(4));
    const ByteView data = in.take(size + 4).first(size);
    if (type == "rows") {
      write_png_chunk(out, "IDAT", deflate_bytes(data, 1));
    } else {
      write_png_chunk(out, type, data);
    }
  }
  return out.finish();
}

Image decode_whole_png(Bytes file) {
  Diagnostics warnings;
  Workers alone;
  return collect_rows(*open_png(std::move(file), warnings), alone);
}

}  // namespace

void fuzz_png(ByteView bytes) {
  Bytes file(bytes.begin(), bytes.end());
  try {
    file = png_with_right_checksums(bytes);
  } catch (const Error&) {
    // A file that is cut short goes to the reader as it is.
  }
  Diagnostics warnings;
  Workers alone;
  const auto twins = open_png_pair({file, file}, {"a", "b"}, warnings, alone);
  if (compare_rows(*twins[0], *twins[1], {}, alone).pixels != 0)
    throw std::logic_error("the PNG differs from itself");
  const Image image = decode_whole_png(std::move(file));
  if (image.size().area() <= 64 &&
      to_rgba(decode_whole_png(encode_png(image, Compression::smallest))) != to_rgba(image))
    throw std::logic_error("the smallest PNG has other pixels");
  if (decode_whole_png(encode_png(image)) != image) throw std::logic_error("the PNG does not read back");
}

}  // namespace scanloom
