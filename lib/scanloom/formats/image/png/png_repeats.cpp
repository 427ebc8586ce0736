// It reads the picture's own rows, which lack the byte that starts each row of a PNG. So a match ends with
// the row that it is in or comes from, and its distance grows by one for each row between.

#include "scanloom/formats/image/png/png_repeats.hpp"

#include <algorithm>
#include <cstring>

#include "scanloom/base/platform.hpp"
#include "scanloom/formats/deflate_blocks.hpp"

namespace scanloom {
namespace {

/// In a narrower picture, ending each match with its row costs more bytes than the rest saves.
constexpr int least_repeats_width = 256;
/// A repeat is looked for by this many bytes, and failing that by two pixels.
constexpr size_t long_repeat_bytes = 16;

SCANLOOM_INLINE uint64_t eight_bytes_at(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

SCANLOOM_INLINE size_t equal_start_bytes(const uint8_t* a, const uint8_t* b, size_t most) {
  const auto differences = [&](size_t at) { return eight_bytes_at(a + at) ^ eight_bytes_at(b + at); };
  size_t at = 0;
  for (; at + 32 <= most; at += 32) {
    const uint64_t in_8 = differences(at);
    const uint64_t in_16 = in_8 | differences(at + 8);
    const uint64_t in_24 = in_16 | differences(at + 16);
    if ((in_24 | differences(at + 24)) == 0) continue;
    // A sum, because a branch here could not be predicted.
    at += size_t{8} *
          (static_cast<int>(in_8 == 0) + static_cast<int>(in_16 == 0) + static_cast<int>(in_24 == 0));
    return at + std::countr_zero(differences(at)) / 8;
  }
  while (at < most && a[at] == b[at]) ++at;
  return at;
}

/// `Step` is the bytes of a pixel. Places count pixels from the first.
template <size_t Step>
class RepeatFinder {
 public:
  RepeatFinder(ByteView rows, uint32_t width)
      : pixels_(rows.data()),
        width_(width),
        hashed_end_(static_cast<uint32_t>((rows.size() - long_repeat_bytes) / Step)),
        reach_((DeflateBlocks::window - 1 - DeflateBlocks::window / (Step * width)) / Step) {}

  void add_row(uint32_t start, DeflateBlocks& out) {
    const uint32_t end = start + width_;
    out.add_literal(0);
    for (uint32_t place = start; place < end;) {
      const uint32_t back = place < hashed_end_ ? find(place) : 0;
      if (back == 0) {
        add_pixel(at(place++), out);
        continue;
      }
      const uint32_t rows_back = (back + end - 1 - place) / width_;
      const uint32_t most = end - std::max(place, place + rows_back * width_ - back);
      const size_t length = equal_start_bytes(at(place), at(place - back), most * Step) / Step;
      out.add_match(length * Step, back * Step + rows_back);
      place += length;
      if (length > 1 && place <= hashed_end_) long_slot(place - 1) = short_slot(place - 1) = place - 1;
    }
  }

 private:
  [[nodiscard]] const uint8_t* at(uint32_t place) const { return pixels_ + size_t{place} * Step; }
  [[nodiscard]] uint64_t two_pixels(uint32_t place) const {
    return eight_bytes_at(at(place)) << (64 - 16 * Step);
  }

  uint16_t& long_slot(uint32_t place) {
    const uint64_t mixed = eight_bytes_at(at(place)) + std::rotl(eight_bytes_at(at(place) + 8), 23);
    return by_long_[mixed * 0x9E3779B97F4A7C15 >> (64 - long_bits)];
  }
  uint16_t& short_slot(uint32_t place) {
    return by_short_[two_pixels(place) * 0xCF1BBCDCB7A56463 >> (64 - short_bits)];
  }

  /// How far back two or more of these pixels were seen, or 0. A slot holds only the low bits of a place, so
  /// an old one is merely a poor guess.
  SCANLOOM_INLINE uint32_t find(uint32_t place) {
    const auto look = [&](uint16_t& slot) {
      const auto back = static_cast<uint16_t>(place - slot);
      slot = static_cast<uint16_t>(place);
      return std::min<uint32_t>(back, reach_);
    };
    const uint32_t long_back = look(long_slot(place));
    const uint32_t short_back = look(short_slot(place));
    if (eight_bytes_at(at(place - long_back)) == eight_bytes_at(at(place))) return long_back;
    return two_pixels(place - short_back) == two_pixels(place) ? short_back : 0;
  }

  static void add_pixel(const uint8_t* pixel, DeflateBlocks& out) {
    out.add_literals(pixel[0], pixel[1]);
    if constexpr (Step == 3) {
      out.add_literal(pixel[2]);
    } else {
      out.add_literals(pixel[2], pixel[3]);
    }
  }

  static constexpr int long_bits = 13;
  static constexpr int short_bits = 12;

  const uint8_t* pixels_;
  uint32_t width_;
  /// From here on too few bytes are left to hash.
  uint32_t hashed_end_;
  /// The most pixels back that lie within deflate's window, with the bytes that start their rows.
  uint32_t reach_;
  std::array<uint16_t, size_t{1} << long_bits> by_long_{};
  std::array<uint16_t, size_t{1} << short_bits> by_short_{};
};

template <size_t Step>
DeflatedPiece deflate_repeats_of(ByteView rows, uint32_t width, bool last) {
  constexpr std::array<uint8_t, 1> no_filter{};
  RepeatFinder<Step> finder(rows, width);
  DeflateBlocks blocks;
  uint32_t adler = 1;
  uint32_t height = 0;
  for (; !rows.empty(); rows = rows.subspan(width * Step)) {
    adler = adler32_of(rows.first(width * Step), adler32_of(no_filter, adler));
    finder.add_row(width * height++, blocks);
  }
  return {blocks.finish(last), adler, (width * Step + 1) * height};
}

}  // namespace

bool suits_png_repeats(const ImageLayout& layout) {
  return (layout.kind == PixelKind::rgb || layout.kind == PixelKind::rgba) && layout.depth == 8 &&
         layout.size.w >= least_repeats_width;
}

DeflatedPiece deflate_png_repeats(const Image& image, Rect area, bool last) {
  const size_t length = image.layout().row_bytes();
  const ByteView rows = ByteView(image.bytes()).subspan(area.y * length, area.h * length);
  return image.kind() == PixelKind::rgb ? deflate_repeats_of<3>(rows, area.w, last)
                                        : deflate_repeats_of<4>(rows, area.w, last);
}

}  // namespace scanloom
