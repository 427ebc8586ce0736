#pragma once

// Three libraries, each for what it does best. libdeflate is the quickest on whole buffers, but cannot
// stream. ISA-L streams, which PNG's bands need (deflate_stream.hpp), but compresses lightly. zlib gives the
// smallest tiny files, and joins checksums. Rows of tiles have a deflater of their own (png_repeats.hpp).

#include "scanloom/base/bytes.hpp"

namespace scanloom {

enum class DeflateWrapper { zlib, gzip };

/// Deflate cannot expand by more than this, so a header that promises more is wrong.
constexpr size_t deflate_best_ratio = 1032;

/// Damaged data, or a result of more than `most_bytes`, is an Error. Pass the expected size where it is
/// known.
Bytes inflate_bytes(ByteView packed, DeflateWrapper wrapper, size_t most_bytes);

/// A zlib stream, at a `level` from 1 (quick) to 12 (small).
Bytes deflate_bytes(ByteView bytes, int level = 6);

/// A zlib stream by zlib itself at its best level, which beats deflate_bytes on tiny or very flat data.
/// `filtered` tunes it for the residues of PNG filters.
Bytes deflate_with_zlib(ByteView bytes, bool filtered);

}  // namespace scanloom
