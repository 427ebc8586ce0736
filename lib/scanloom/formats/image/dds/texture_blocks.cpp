#include "scanloom/formats/image/dds/texture_blocks.hpp"

#include <algorithm>
#include <cstring>

#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/dds/bc7.hpp"

namespace scanloom {
namespace {

Rgba bc_color_565(int word) {
  const auto widened = [](int value, int bits) {
    return static_cast<uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
  };
  return {widened(word >> 11, 5), widened(word >> 5 & 63, 6), widened(word & 31, 5)};
}

/// `step` of `steps` on the way from one value to another.
uint8_t bc_between(int from, int to, int step, int steps) {
  return static_cast<uint8_t>((from * (steps - step) + to * step) / steps);
}

TexelBlock read_bc_colors(ByteReader in, bool may_be_transparent) {
  const int first = in.u16();
  const int second = in.u16();
  const Rgba from = bc_color_565(first);
  const Rgba to = bc_color_565(second);
  const auto mix = [&](int step, int steps) {
    return Rgba{bc_between(from.r, to.r, step, steps), bc_between(from.g, to.g, step, steps),
                bc_between(from.b, to.b, step, steps)};
  };
  const bool four = first > second || !may_be_transparent;
  const std::array<Rgba, 4> colors{from, to, mix(1, four ? 3 : 2), four ? mix(2, 3) : clear_color};
  TexelBlock texels;
  for (uint32_t indices = in.u32(); Rgba & texel : texels) {
    texel = colors[indices % 4];
    indices /= 4;
  }
  return texels;
}

void read_bc_channel(ByteReader in, bool is_signed, uint8_t Rgba::*channel, TexelBlock& texels) {
  uint64_t bits = in.u64();
  const int bias = is_signed ? 128 : 0;
  const auto from = static_cast<uint8_t>(bits + bias);
  const auto to = static_cast<uint8_t>((bits >> 8) + bias);
  std::array<uint8_t, 8> values{from, to, 0, 0, 0, 0, 0, 255};
  const int steps = from > to ? 7 : 5;
  for (int step = 1; step < steps; ++step) values[step + 1] = bc_between(from, to, step, steps);
  bits >>= 16;
  for (Rgba& texel : texels) {
    texel.*channel = values[bits % 8];
    bits /= 8;
  }
}

TexelBlock decode_texture_block(ByteView block, BlockCodec codec) {
  if (codec == BlockCodec::bc7) return decode_bc7_block(block);
  const ByteReader first(block);
  const ByteReader last(block.last(8));
  const bool is_signed = codec == BlockCodec::bc4_signed || codec == BlockCodec::bc5_signed;
  TexelBlock texels;
  if (codec <= BlockCodec::bc3) texels = read_bc_colors(last, codec == BlockCodec::bc1);
  if (codec == BlockCodec::bc2) {
    for (size_t i = 0; i < texels.size(); ++i) texels[i].a = (block[i / 2] >> (i % 2 * 4) & 15) * 17;
  }
  if (codec == BlockCodec::bc5_signed) texels.fill({0, 0, 128});
  if (codec >= BlockCodec::bc3)
    read_bc_channel(first, is_signed, codec == BlockCodec::bc3 ? &Rgba::a : &Rgba::r, texels);
  if (codec >= BlockCodec::bc5) read_bc_channel(last, is_signed, &Rgba::g, texels);
  return texels;
}

}  // namespace

Image decode_texture_blocks(ByteReader& in, Size size, BlockCodec codec) {
  const bool one_channel = codec == BlockCodec::bc4 || codec == BlockCodec::bc4_signed;
  const bool two_channels = codec == BlockCodec::bc5 || codec == BlockCodec::bc5_signed;
  const size_t block_bytes = codec == BlockCodec::bc1 || one_channel ? 8 : 16;
  check_promised_size(size, Size{(size.w + 3) / 4, (size.h + 3) / 4}.area() * block_bytes, in.remaining());
  Image image({size, one_channel ? PixelKind::grey : two_channels ? PixelKind::rgb : PixelKind::rgba});
  const size_t step = image.layout().pixel_bytes();
  for (int top = 0; top < size.h; top += 4) {
    for (int left = 0; left < size.w; left += 4) {
      const TexelBlock texels = decode_texture_block(in.take(block_bytes), codec);
      for (int i = 0; i < 16; ++i) {
        const Point at{left + i % 4, top + i / 4};
        if (size.contains(at)) std::memcpy(&image.row(at.y)[at.x * step], &texels[i], step);
      }
    }
  }
  return image;
}

}  // namespace scanloom
