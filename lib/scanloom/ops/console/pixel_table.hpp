#pragma once

#include <optional>

#include "scanloom/base/bytes.hpp"
#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// Blocks of pixels of one size, each stored once and numbered in the order that they came.
class PixelTable {
 public:
  explicit PixelTable(size_t block_bytes = 1) : block_bytes_(block_bytes), slots_(64) {}

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(hashes_.size()); }
  ByteView operator[](uint32_t number) const {
    return ByteView(bytes_).subspan(number * block_bytes_, block_bytes_);
  }

  static uint32_t hash(ByteView block);
  [[nodiscard]] std::optional<uint32_t> find(ByteView block) const;
  /// Returns the number of the block, new or not.
  uint32_t add(ByteView block) { return add(block, hash(block)); }
  uint32_t add(ByteView block, uint32_t its_hash);

 private:
  [[nodiscard]] size_t slot_for(ByteView block, uint32_t its_hash) const;

  size_t block_bytes_;
  Bytes bytes_;
  std::vector<uint32_t> hashes_;
  /// Open-addressed; numbers counted from 1.
  std::vector<uint32_t> slots_;
};

/// Bit 0 flips x, and bit 1 flips y. Two flips in a row are their exclusive or.
using FlipBits = uint8_t;

Bytes flipped_pixels(ByteView pixels, Size size, FlipBits flips);

/// Cuts a block of indices into patterns, by rows.
std::vector<Bytes> patterns_of_block(ByteView indices, Size block, Size pattern);

/// A PixelTable in which a block may also stand for its mirror images.
class PatternTable {
 public:
  struct Match {
    uint32_t number = 0;
    FlipBits flips = 0;
  };

  PatternTable(Size size, size_t pixel_bytes, bool may_flip)
      : size_(size), flips_(may_flip ? 4 : 1), table_(size.area() * pixel_bytes) {}

  [[nodiscard]] uint32_t size() const { return table_.size(); }
  ByteView operator[](uint32_t number) const { return table_[number]; }
  /// How many ways round a pattern can be shown: 1 or 4.
  [[nodiscard]] FlipBits flip_count() const { return flips_; }

  [[nodiscard]] std::optional<Match> find(ByteView pixels) const;
  Match add(ByteView pixels);

 private:
  Size size_;
  FlipBits flips_;
  PixelTable table_;
};

}  // namespace scanloom
