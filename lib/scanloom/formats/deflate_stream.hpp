#pragma once

// zlib streams in pieces, through ISA-L. Its compressed bytes may differ between processors.

#include <functional>
#include <memory>

#include "scanloom/base/bytes.hpp"

struct inflate_state;

namespace scanloom {

/// Inflates a zlib stream as far as is asked. Damaged or missing data is an Error.
class InflateStream {
 public:
  /// `packed` is under 4 GiB, and outlives the stream.
  explicit InflateStream(ByteView packed);
  ~InflateStream();

  void read(std::span<uint8_t> out);
  /// Verifies the checksum, if all the data has been read.
  void finish();

 private:
  /// Returns how many bytes of `out` were filled.
  size_t read_some(std::span<uint8_t> out);

  std::unique_ptr<inflate_state> state_;
};

/// A part of a stream that was deflated without the others, so that parts can be made in parallel.
struct DeflatedPiece {
  Bytes packed;
  uint32_t adler = 1;
  size_t plain_size = 0;
};

/// `bytes` is not empty. On one processor, the same bytes always give the same piece.
DeflatedPiece deflate_piece(ByteView bytes, bool last);
/// The same for `size` bytes that `next` gives in parts, so that each can be made, summed and deflated within
/// the processor's cache.
DeflatedPiece deflate_piece(size_t size, bool last, const std::function<ByteView()>& next);

/// Joins pieces, in order, into one zlib stream.
class PieceJoiner {
 public:
  /// The stream's next bytes: the piece, with the header before the first and the checksum after the last.
  Bytes join(DeflatedPiece piece, bool last);

 private:
  bool started_ = false;
  uint32_t adler_ = 1;
};

/// The checksum of a zlib stream, continued from `previous`, which is 1 at the start.
uint32_t adler32_of(ByteView bytes, uint32_t previous);

}  // namespace scanloom
