#pragma once

// PNG (ISO/IEC 15948): an 8-byte signature, then chunks of a big-endian length, a type, data and a CRC-32.
//   IHDR  width, height, bits a sample, colour type, 0, 0, interlace
//   PLTE  RGB entries
//   tRNS  the entries' alphas, or the one colour that is transparent
//   grAb  an anchor, as Doom's tools write it: x and y, each signed and of 32 bits
//   trUC  ours, and empty: the picture is truecolour, and its indices only make the file smaller
//   IDAT  together, one zlib stream of rows that each start with their filter's number
//   IEND

#include <array>
#include <memory>
#include <optional>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

/// What a PNG is written for. `fast` streams; `small` holds the whole picture and tries several ways, and
/// `smallest` also other kinds of pixels.
enum class Compression { fast, small, smallest };

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

/// Checks the chunks, and decodes bands as they are asked for. Samples under 8 bits are widened to 8, and a
/// transparent colour becomes an alpha channel. `anchor`, when given, receives the file's own.
std::unique_ptr<RowSource> open_png(Bytes file, Diagnostics& diagnostics,
                                    std::optional<Point>* anchor = nullptr);

/// Two PNGs that are to be compared band by band. Where both hold the same, as an edited picture and its
/// golden mostly do, that is decoded once and the band of both is an empty picture. Errors name the file, by
/// `names`.
std::array<std::unique_ptr<RowSource>, 2> open_png_pair(std::array<Bytes, 2> files,
                                                        const std::array<std::string, 2>& names,
                                                        Diagnostics& diagnostics, Workers& workers);

/// Writes a picture of this layout to `out` as its bands arrive.
std::unique_ptr<RowSink> png_writer(ImageLayout layout, Compression compression, ByteSink out);

Bytes encode_png(const Image& image, Compression compression, Workers& workers);
/// On the calling thread alone.
Bytes encode_png(const Image& image, Compression compression = Compression::fast);

}  // namespace scanloom
