// Our own deflater, read back by libdeflate.

#include "scanloom/formats/deflate.hpp"

#include <algorithm>
#include <utility>

#include "scanloom/formats/deflate_blocks.hpp"
#include "scanloom/formats/image/png/png_repeats.hpp"
#include "scanloom/model/pixels.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

Bytes inflated_pieces(std::vector<DeflatedPiece> pieces) {
  PieceJoiner joiner;
  Bytes stream;
  for (size_t index = 0; index < pieces.size(); ++index)
    std::ranges::copy(joiner.join(std::move(pieces[index]), index + 1 == pieces.size()),
                      std::back_inserter(stream));
  return inflate_bytes(stream, DeflateWrapper::zlib, size_t{1} << 24);
}

/// Keeps the bytes that its tokens stand for.
struct DeflateScript {
  DeflateBlocks blocks;
  Bytes plain;

  void literal(uint8_t byte) {
    blocks.add_literal(byte);
    plain.push_back(byte);
  }
  void match(size_t length, uint32_t distance) {
    blocks.add_match(length, distance);
    for (; length > 0; --length) plain.push_back(plain[plain.size() - distance]);
  }
  DeflatedPiece finish(bool last) { return {blocks.finish(last), adler32_of(plain, 1), plain.size()}; }
};

/// Runs of pixels that are copied from near and far, with a new pixel here and there.
Image repetitive_image(Size size, PixelKind kind, uint64_t seed) {
  Image image = noise_image(size, kind, seed);
  Random random(seed);
  const size_t step = image.layout().pixel_bytes();
  const std::span<uint8_t> bytes = image.bytes();
  const std::array<size_t, 5> backs{1, 16, static_cast<size_t>(size.w), DeflateBlocks::window / step - 3,
                                    1 << 16};
  for (size_t at = step; at < bytes.size(); at += step * (random.next() % 3)) {
    const size_t back = std::min(at, step * (backs[random.next() % backs.size()] + random.next() % 8 / 3));
    const size_t length = step * (random.next() % (random.next() % 8 == 0 ? 400 : 6));
    for (const size_t end = std::min(bytes.size(), at + length); at < end; ++at) bytes[at] = bytes[at - back];
  }
  return image;
}

}  // namespace

TEST(DeflateBlocks, WriteEveryLengthAndDistance) {
  DeflateScript script;
  Random random(1);
  while (script.plain.size() < DeflateBlocks::window) script.literal(static_cast<uint8_t>(random.next()));
  for (size_t length = 3; length < 800; ++length) script.match(length, 1 + random.next() % 1000);
  for (uint32_t distance = 1; distance <= DeflateBlocks::window; ++distance) script.match(3, distance);
  EXPECT_TRUE(inflated_pieces({script.finish(true)}) == script.plain);
}

TEST(DeflateBlocks, LimitTheSizeOfACode) {
  // Counts that grow as Fibonacci's numbers give the deepest tree.
  DeflateScript script;
  for (int byte = 0, count = 1, next = 2; byte < 20; ++byte, count = std::exchange(next, count + next)) {
    for (int each = 0; each < count; ++each) script.literal(static_cast<uint8_t>(byte * 13));
  }
  EXPECT_TRUE(inflated_pieces({script.finish(true)}) == script.plain);
}

TEST(DeflateBlocks, EndAPieceAtAnyBit) {
  std::vector<DeflatedPiece> pieces;
  Bytes plain;
  for (int count = 1; count <= 16; ++count) {
    DeflateScript script;
    for (int each = 0; each < count; ++each) script.literal(7);
    pieces.push_back(script.finish(count == 16));
    plain.insert(plain.end(), script.plain.begin(), script.plain.end());
  }
  EXPECT_EQ(inflated_pieces(pieces), plain);
}

TEST(PngRepeats, GiveEachRowAfterAZero) {
  // The wide ones have the row above just inside and just outside the window.
  for (const Size size : {Size{256, 1}, {257, 300}, {8191, 9}, {8192, 3}, {10922, 7}, {10923, 3}}) {
    for (const PixelKind kind : {PixelKind::rgb, PixelKind::rgba}) {
      const Image image = repetitive_image(size, kind, size.w);
      Bytes stored;
      for (int y = 0; y < size.h; ++y) {
        stored.push_back(0);
        stored.insert(stored.end(), image.row(y).begin(), image.row(y).end());
      }
      std::vector<DeflatedPiece> pieces;
      if (size.h > 1) pieces.push_back(deflate_png_repeats(image, {0, 0, size.w, size.h - 1}, false));
      pieces.push_back(deflate_png_repeats(image, {0, size.h - 1, size.w, 1}, true));
      EXPECT_TRUE(inflated_pieces(pieces) == stored) << size.w;
    }
  }
}

TEST(PngRepeats, FindTiles) {
  const Image tiles = noise_image({64, 16}, PixelKind::rgb, 1);
  Image map({{2048, 16}, PixelKind::rgb});
  Random random(2);
  for (int x = 0; x < map.width(); x += 16)
    paste(crop(tiles, {static_cast<int>(random.next() % 4) * 16, 0, 16, 16}), map, {x, 0});
  // The tiles once, and under three bytes for each row of each cell.
  EXPECT_LT(deflate_png_repeats(map, Rect::of(map.size()), true).packed.size(),
            tiles.bytes().size() + size_t{3} * 128 * 16);
}

}  // namespace scanloom
