#include "scanloom/formats/image/jpeg/jpeg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"
#include "scanloom/formats/image/common/raw_pixels.hpp"
#include "scanloom/formats/image/common/row_order.hpp"
#include "scanloom/formats/image/jpeg/stb_jpeg.hpp"

namespace scanloom {
namespace {

// Exif is a TIFF file: "II" or "MM" for the byte order, 42, and the offset of a directory, which is a count
// and 12-byte entries of a tag, a type, a count and a value.

/// The orientation tag; upright when there is none. A directory that runs past the end is an Error.
RowOrder read_exif_orientation(ByteView tiff) {
  constexpr int orientation_tag = 0x112;
  ByteReader in(tiff);
  const bool big = as_text(in.take(4)).starts_with("MM");
  const auto word = [&] { return big ? in.u16_big() : in.u16(); };
  in.seek(big ? in.u32_big() : in.u32());
  for (int count = word(); count > 0; --count, in.skip(2)) {
    const int tag = word();
    in.skip(6);
    const int value = word();
    if (tag != orientation_tag || value < 1 || value > 8) continue;
    return {.right_to_left = value == 2 || value == 3 || value == 7 || value == 8,
            .bottom_up = value == 3 || value == 4 || value == 6 || value == 7,
            .transposed = value >= 5};
  }
  return {};
}

// Walks the Huffman codes of a sequential scan (ITU-T T.81, annex F.2) to see that every block is there.

struct JpegHuffmanTable {
  /// For each length from 1 bit, the first 16-bit value whose code is longer.
  std::array<uint32_t, 16> ends{};
  /// For each length, what to add to a code to find its symbol.
  std::array<int, 16> offsets{};
  /// Empty until the file defines the table.
  ByteView symbols;
};

struct JpegBlockTables {
  const JpegHuffmanTable* dc = nullptr;
  const JpegHuffmanTable* ac = nullptr;
};

/// The bits of coded data, in which 0xFF is followed by a 0 that does not count.
class JpegBits {
 public:
  explicit JpegBits(ByteView coded) : coded_(coded) {}

  /// Passes a code and the bits of the value after it, and gives its symbol; -1 when there is none.
  int next_symbol(const JpegHuffmanTable& table) {
    while (count_ <= 56 && at_ < coded_.size()) {
      bits_ |= uint64_t{coded_[at_]} << (56 - count_);
      count_ += 8;
      at_ += coded_[at_] == 0xFF ? 2 : 1;
    }
    const auto ahead = static_cast<uint32_t>(bits_ >> 48);
    int longer = 0;
    for (const uint32_t end : table.ends) longer += ahead >= end ? 1 : 0;
    if (longer == 16) return -1;
    const int symbol = table.symbols[static_cast<int>(ahead >> (15 - longer)) + table.offsets[longer]];
    const int length = longer + 1 + symbol % 16;
    bits_ <<= length;
    count_ -= length;
    return count_ < 0 ? -1 : symbol;
  }

 private:
  ByteView coded_;
  size_t at_ = 0;
  uint64_t bits_ = 0;
  int count_ = 0;
};

/// An AC symbol is a run of zeros and a value's size. A size of 0 ends the block, unless the run is 15.
bool pass_jpeg_block(JpegBits& bits, JpegBlockTables tables) {
  if (bits.next_symbol(*tables.dc) < 0) return false;
  for (int coefficient = 1; coefficient < 64;) {
    const int symbol = bits.next_symbol(*tables.ac);
    if (symbol < 0) return false;
    if (symbol % 16 == 0 && symbol != 0xF0) break;
    coefficient += symbol / 16 + 1;
  }
  return true;
}

/// Reads the counts of each length, and the symbols.
JpegHuffmanTable read_jpeg_huffman_table(ByteReader& in) {
  JpegHuffmanTable table;
  int code = 0;
  int count = 0;
  for (int length = 1; length <= 16; ++length, code *= 2) {
    table.offsets.at(length - 1) = count - code;
    const int codes = in.u8();
    code += codes;
    count += codes;
    if (code > 1 << length || count > 256) throw in.error("a Huffman table has too many codes");
    table.ends.at(length - 1) = code << (16 - length);
  }
  table.symbols = in.take(count);
  return table;
}

/// Whether `coded`, which has no restart marker in it, holds `count` units, each of these blocks.
bool holds_jpeg_units(ByteView coded, const std::vector<JpegBlockTables>& unit, int64_t count) {
  JpegBits bits(coded);
  for (int64_t i = 0; i < count; ++i) {
    for (const JpegBlockTables tables : unit) {
      if (!pass_jpeg_block(bits, tables)) return false;
    }
  }
  return true;
}

enum JpegMarker : uint8_t {
  jpeg_baseline = 0xC0,
  jpeg_progressive = 0xC2,
  jpeg_huffman = 0xC4,
  jpeg_last_frame = 0xCF,
  jpeg_restart = 0xD0,
  jpeg_end = 0xD9,
  jpeg_scan = 0xDA,
  jpeg_interval = 0xDD,
  jpeg_exif = 0xE1,
};

struct JpegComponent {
  int id = 0;
  /// Its blocks in a unit of an interleaved scan.
  Size blocks;
  bool scanned = false;
};

/// What the segments so far have said.
struct JpegState {
  Size size;
  bool progressive = false;
  std::vector<JpegComponent> components;
  Size most_blocks{1, 1};
  /// Four for DC, then four for AC.
  std::array<JpegHuffmanTable, 8> tables;
  int restart_interval = 0;
  int scans = 0;
  std::optional<RowOrder> order;
};

void read_jpeg_frame(uint8_t marker, ByteReader in, size_t bytes_left, JpegState& state) {
  if (marker > jpeg_progressive)
    throw unsupported(marker >= 0xC9 ? "arithmetic-coded JPEG" : "lossless or hierarchical JPEG");
  if (!state.components.empty()) throw in.error("the JPEG has a second frame");
  if (const int bits = in.u8(); bits != 8) throw unsupported(fmt::format("{}-bit JPEG", bits));
  state.progressive = marker == jpeg_progressive;
  state.size.h = in.u16_big();
  state.size.w = in.u16_big();
  // Every block of 64 pixels takes at least a bit.
  check_promised_size(state.size, state.size.area(), bytes_left, size_t{64} * 8);
  state.components.resize(in.u8());
  for (JpegComponent& component : state.components) {
    const ByteView fields = in.take(3);
    component = {fields[0], {fields[1] / 16, fields[1] % 16}};
    state.most_blocks = {std::max(state.most_blocks.w, component.blocks.w),
                         std::max(state.most_blocks.h, component.blocks.h)};
  }
}

void read_jpeg_tables(ByteReader in, JpegState& state) {
  while (in.remaining() > 0) {
    const int slot = in.u8();
    if ((slot & ~0x13) != 0) throw in.error("a Huffman table has an impossible number");
    state.tables.at(slot / 16 * 4 + slot % 16) = read_jpeg_huffman_table(in);
  }
}

/// Up to the next marker, which may be a restart.
ByteView take_jpeg_coded(ByteReader& in) {
  const std::string_view rest = as_text(in.rest());
  size_t end = rest.find('\xFF');
  while (end < rest.size() - 1 && rest[end + 1] == 0) end = rest.find('\xFF', end + 2);
  return in.take(std::min(end, rest.size()));
}

/// Passes any bytes before it, as decoders do.
uint8_t next_jpeg_marker(ByteReader& in) {
  take_jpeg_coded(in);
  uint8_t marker = in.u8();
  while (marker == 0xFF) marker = in.u8();
  // The decoder would go on past such a one, and so meet segments that were never checked.
  if (marker < jpeg_baseline) throw in.error("a marker is damaged").hint("copy or save the file again");
  return marker;
}

struct JpegScan {
  std::vector<JpegBlockTables> unit;
  int64_t units = 0;
};

JpegScan read_jpeg_scan_header(ByteReader in, JpegState& state) {
  JpegScan scan;
  Size blocks{1, 1};
  const int count = in.u8();
  for (int i = 0; i < count; ++i) {
    const auto component = std::ranges::find(state.components, in.u8(), &JpegComponent::id);
    const int slots = in.u8();
    if (component == state.components.end() || (slots & ~0x33) != 0)
      throw in.error("a scan names an unknown component or table");
    component->scanned = true;
    const JpegBlockTables tables{&state.tables.at(slots / 16), &state.tables.at(4 + slots % 16)};
    if (tables.dc->symbols.empty() && tables.ac->symbols.empty())
      throw unsupported("a JPEG without Huffman tables (a video frame)");
    // A scan of one component goes block by block.
    if (count == 1) blocks = component->blocks;
    scan.unit.insert(scan.unit.end(), count == 1 ? 1 : component->blocks.area(), tables);
  }
  const auto across = [](int pixels, int own, int most) {
    return int64_t{pixels * own + 8 * most - 1} / (8 * most);
  };
  scan.units = across(state.size.w, blocks.w, state.most_blocks.w) *
               across(state.size.h, blocks.h, state.most_blocks.h);
  return scan;
}

void check_jpeg_scan(const JpegScan& scan, ByteReader& in, JpegState& state) {
  limits::check(++state.scans, limits::jpeg_scans, "scans");
  for (int64_t left = scan.units; left > 0;) {
    const int64_t count = state.restart_interval > 0 ? std::min<int64_t>(state.restart_interval, left) : left;
    const ByteView coded = take_jpeg_coded(in);
    left -= count;
    if (!(state.progressive || holds_jpeg_units(coded, scan.unit, count)) ||
        (left > 0 && (next_jpeg_marker(in) & ~7) != jpeg_restart)) {
      throw in.error("the coded pixels are truncated or damaged").hint("copy or save the file again");
    }
  }
}

void read_jpeg_exif(ByteReader in, JpegState& state, Diagnostics& diagnostics) {
  constexpr std::string_view name{"Exif\0\0", 6};
  if (state.order || !as_text(in.rest()).starts_with(name)) return;
  try {
    state.order = read_exif_orientation(in.rest().subspan(name.size()));
  } catch (const Error&) {
    diagnostics.warn("the EXIF data is damaged, so the picture is taken as upright");
  }
}

/// Checks every segment, and gives the orientation.
RowOrder check_jpeg(ByteView file, Diagnostics& diagnostics, bool as_stored) {
  ByteReader in(file);
  in.skip(2);
  JpegState state;
  for (uint8_t marker = next_jpeg_marker(in); marker != jpeg_end; marker = next_jpeg_marker(in)) {
    if ((marker & ~7) == jpeg_restart) continue;
    ByteReader segment = in.section(std::max<size_t>(in.u16_big(), 2) - 2);
    if (marker == jpeg_huffman) {
      read_jpeg_tables(segment, state);
    } else if (marker >= jpeg_baseline && marker <= jpeg_last_frame) {
      read_jpeg_frame(marker, segment, in.remaining(), state);
    } else if (marker == jpeg_scan) {
      check_jpeg_scan(read_jpeg_scan_header(segment, state), in, state);
    } else if (marker == jpeg_interval) {
      state.restart_interval = segment.u16_big();
    } else if (marker == jpeg_exif && !as_stored) {
      read_jpeg_exif(segment, state, diagnostics);
    }
  }
  if (state.components.empty() || !std::ranges::all_of(state.components, &JpegComponent::scanned)) {
    throw in.error("the JPEG is truncated: it ends before its pixels").hint("copy or save the file again");
  }
  return state.order.value_or(RowOrder{});
}

}  // namespace

Image decode_jpeg(ByteView file, Diagnostics& diagnostics, bool as_stored) {
  const RowOrder order = check_jpeg(file, diagnostics, as_stored);
  return upright(stb_decode_jpeg(file), order);
}

Bytes encode_jpeg(const Image& image, int quality) {
  check_side_fits(image.size(), 65500, "JPEG");
  return stb_encode_jpeg(encode_raw_rgb(image), image.size(), quality);
}

}  // namespace scanloom
