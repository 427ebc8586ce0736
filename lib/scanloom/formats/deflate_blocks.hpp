#pragma once

#include <array>
#include <bit>
#include <memory>

#include "scanloom/base/bytes.hpp"

namespace scanloom {

/// Writes literals and matches as deflate blocks (RFC 1951), each with Huffman codes of its own.
class DeflateBlocks {
 public:
  static constexpr uint32_t window = 32768;

  DeflateBlocks();

  void add_literal(uint32_t byte) { add(byte, no_second); }
  void add_literals(uint32_t first, uint32_t second) { add(first, second); }
  /// Repeats 3 or more bytes from `distance` back, which is 1 to `window`.
  void add_match(size_t length, uint32_t distance) {
    const int extra = static_cast<int>(std::bit_width((distance - 1) | 2)) - 2;
    const uint32_t second = 256 + 2 * extra + ((distance - 1) >> extra);
    const uint32_t rest = (distance - 1) & ((1U << extra) - 1);
    while (length > longest_match) {
      const uint32_t part = length < longest_match + 3 ? longest_match - 3 : longest_match;
      add(253 + part, second, rest);
      length -= part;
    }
    add(253 + static_cast<uint32_t>(length), second, rest);
  }

  /// Ends on a whole byte. Unless it is the `last`, more blocks may follow.
  Bytes finish(bool last);

 private:
  // A token is two symbols of 9 bits, and the low bits of a distance. Under 256 a symbol is a literal. From
  // there on the first is a match's length from 3, and the second is its distance's code.
  static constexpr uint32_t no_second = 256 + 30;
  static constexpr uint32_t longest_match = 258;
  static constexpr size_t block_tokens = 32768;

  void add(uint32_t first, uint32_t second, uint32_t rest = 0) {
    if (next_ == end_) write_block(false);
    *next_++ = first | second << 9 | rest << 18;
    ++firsts_[first];
    ++seconds_[second];
  }
  void write_block(bool last);

  std::unique_ptr<uint32_t[]> tokens_;
  uint32_t* next_;
  uint32_t* end_;
  std::array<uint32_t, 512> firsts_{};
  std::array<uint32_t, no_second + 1> seconds_{};
  Bytes packed_;
  /// How many bits of the last byte of `packed_` are written, or 0 for all.
  uint32_t last_bits_ = 0;
};

}  // namespace scanloom
