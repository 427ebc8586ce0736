#pragma once

// Walks the Huffman codes of a sequential scan (ITU-T T.81, annex F.2) to see that every block is there.

#include <array>

#include "scanloom/base/byte_io.hpp"

namespace scanloom {

struct JpegHuffmanTable {
  /// For each length from 1 bit, the first 16-bit value whose code is longer.
  std::array<uint32_t, 16> ends{};
  /// For each length, what to add to a code to find its symbol.
  std::array<int, 16> offsets{};
  /// Empty until the file defines the table.
  ByteView symbols;
};

/// Reads the counts of each length, and the symbols.
JpegHuffmanTable read_jpeg_huffman_table(ByteReader& in);

struct JpegBlockTables {
  const JpegHuffmanTable* dc = nullptr;
  const JpegHuffmanTable* ac = nullptr;
};

/// Whether `coded`, which has no restart marker in it, holds `count` units, each of these blocks.
bool holds_jpeg_units(ByteView coded, const std::vector<JpegBlockTables>& unit, int64_t count);

}  // namespace scanloom
