#include "scanloom/formats/image/jpeg/jpeg_scan.hpp"

namespace scanloom {
namespace {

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

}  // namespace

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

bool holds_jpeg_units(ByteView coded, const std::vector<JpegBlockTables>& unit, int64_t count) {
  JpegBits bits(coded);
  for (int64_t i = 0; i < count; ++i) {
    for (const JpegBlockTables tables : unit) {
      if (!pass_jpeg_block(bits, tables)) return false;
    }
  }
  return true;
}

}  // namespace scanloom
