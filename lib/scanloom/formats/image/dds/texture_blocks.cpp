#include "scanloom/formats/image/dds/texture_blocks.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "scanloom/formats/image/common/image_checks.hpp"

namespace scanloom {
namespace {

// BC7 (Khronos Data Format Specification, "BPTC"). From its lowest bit, a block of 16 bytes has: its mode, as
// that many zeros and a one; a partition of the pixels into subsets; a rotation of channels; an index
// selector; two endpoints a subset, channel by channel; the endpoints' low bits; and one or two indices a
// pixel.

/// The widths of a mode's fields, in bits.
struct Bc7Mode {
  int subsets;
  int partition;
  int rotation;
  int selector;
  int color;
  int alpha;
  /// How many endpoints share each low bit; 0 when they have none.
  int low_bit_sharing;
  int index;
  int second_index;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{
    {3, 4, 0, 0, 4, 0, 1, 3, 0},
    {2, 6, 0, 0, 6, 0, 2, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 4, 0},
    {2, 6, 0, 0, 5, 5, 1, 2, 0},
}};

/// Each pixel's subset, from the lowest bits: one bit a pixel for two subsets, and two for three.
constexpr std::array<uint16_t, 64> bc7_two_subsets{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<uint32_t, 64> bc7_three_subsets{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/// Each subset has an anchor pixel, whose index lacks its high bit; the first subset's is pixel 0. These are
/// the second's of two, and a bit for each anchor of three.
constexpr std::array<uint8_t, 64> bc7_second_anchor{
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15};
constexpr std::array<uint16_t, 64> bc7_three_anchors{
    0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041, 0x8041, 0x8041,
    0x8021, 0x8009, 0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501, 0x0029, 0x8101,
    0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101, 0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301,
    0x8401, 0x8041, 0x8009, 0x8101, 0x8021, 0x8009, 0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021,
    0x8021, 0x8101, 0x8021, 0x8401, 0x8021, 0x8401, 0x8101, 0xA001, 0x8009, 0x9001, 0x8009, 0x0109};

class Bc7Bits {
 public:
  explicit Bc7Bits(ByteView block) : block_(block) {}

  /// Up to 8 bits.
  int take(int count) {
    const size_t byte = at_ / 8;
    const int both = block_[byte % 16] | block_[(byte + 1) % 16] << 8;
    return both >> std::exchange(at_, at_ + count) % 8 & ((1 << count) - 1);
  }

 private:
  ByteView block_;
  int at_ = 0;
};

using Bc7Color = std::array<int, 4>;

std::array<Bc7Color, 6> read_bc7_endpoints(Bc7Bits& bits, const Bc7Mode& mode) {
  std::array<Bc7Color, 6> endpoints{};
  const int count = 2 * mode.subsets;
  for (int channel = 0; channel < 4; ++channel) {
    for (int i = 0; i < count; ++i) endpoints[i][channel] = bits.take(channel < 3 ? mode.color : mode.alpha);
  }
  const int extra = mode.low_bit_sharing > 0 ? 1 : 0;
  for (int i = 0, low = 0; i < count; ++i) {
    if (extra > 0 && i % mode.low_bit_sharing == 0) low = bits.take(1);
    const auto widened = [&](int value, int width) {
      value = (value << extra | low) << (8 - width - extra);
      return value | value >> (width + extra);
    };
    Bc7Color& end = endpoints[i];
    end = {widened(end[0], mode.color), widened(end[1], mode.color), widened(end[2], mode.color),
           mode.alpha > 0 ? widened(end[3], mode.alpha) : 255};
  }
  return endpoints;
}

/// Each pixel's way from one endpoint to the other, in 64ths.
std::array<int, 16> read_bc7_weights(Bc7Bits& bits, int width, int anchors) {
  const int steps = (1 << width) - 1;
  std::array<int, 16> weights{};
  for (int pixel = 0; pixel < 16; ++pixel)
    weights[pixel] = (bits.take(width - (anchors >> pixel & 1)) * 64 + steps / 2) / steps;
  return weights;
}

TexelBlock decode_bc7_block(ByteView block) {
  TexelBlock texels;
  texels.fill(clear_color);
  if (block[0] == 0) return texels;
  const int number = std::countr_zero(block[0]);
  const Bc7Mode& mode = bc7_modes.at(number);
  Bc7Bits bits(block);
  bits.take(number + 1);
  const int partition = bits.take(mode.partition);
  const int rotation = bits.take(mode.rotation);
  const bool swap_indices = bits.take(mode.selector) != 0;
  const std::array<Bc7Color, 6> endpoints = read_bc7_endpoints(bits, mode);

  const int anchors = mode.subsets == 3   ? bc7_three_anchors[partition]
                      : mode.subsets == 2 ? 1 | 1 << bc7_second_anchor[partition]
                                          : 1;
  std::array<int, 16> color_weights = read_bc7_weights(bits, mode.index, anchors);
  std::array<int, 16> alpha_weights =
      mode.second_index > 0 ? read_bc7_weights(bits, mode.second_index, anchors) : color_weights;
  if (swap_indices) std::swap(color_weights, alpha_weights);

  const int subset_bits = mode.subsets - 1;
  const uint32_t subsets = mode.subsets == 3 ? bc7_three_subsets[partition] : bc7_two_subsets[partition];
  for (int pixel = 0; pixel < 16; ++pixel) {
    const size_t subset = subsets >> (pixel * subset_bits) & ((1U << subset_bits) - 1);
    std::array<uint8_t, 4> color{};
    for (int channel = 0; channel < 4; ++channel) {
      const int weight = (channel < 3 ? color_weights : alpha_weights)[pixel];
      color[channel] = (endpoints[2 * subset][channel] * (64 - weight) +
                        endpoints[2 * subset + 1][channel] * weight + 32) /
                       64;
    }
    if (rotation > 0) std::swap(color[rotation - 1], color[3]);
    texels[pixel] = {color[0], color[1], color[2], color[3]};
  }
  return texels;
}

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
