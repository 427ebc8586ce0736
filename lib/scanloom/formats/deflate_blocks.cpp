#include "scanloom/formats/deflate_blocks.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace scanloom {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t end_of_block = 256;
constexpr int most_code_bits = 15;

/// Its first bit is the lowest.
struct PrefixCode {
  uint32_t bits = 0;
  uint32_t size = 0;

  [[nodiscard]] PrefixCode followed_by(uint32_t value, uint32_t count) const {
    return {bits | value << size, size + count};
  }
};

using PrefixCodes = std::vector<PrefixCode>;
using CodesOfEachSize = std::array<uint32_t, most_code_bits + 1>;

/// Huffman's tree over two or more rising weights, with leaves moved up where it would be too deep.
CodesOfEachSize huffman_code_sizes(const std::vector<uint32_t>& leaves, uint32_t most_bits) {
  // Inner nodes are made in order of weight, so the lightest of all is the next leaf or the next of them.
  std::vector<uint32_t> weights(leaves.size() - 1);
  std::vector<uint32_t> parents(weights.size());
  for (size_t made = 0, leaf = 0, inner = 0; made < weights.size(); ++made) {
    for (int child = 0; child < 2; ++child) {
      const bool takes_leaf = leaf < leaves.size() && (inner == made || leaves[leaf] <= weights[inner]);
      if (!takes_leaf) parents[inner] = made;
      weights[made] += takes_leaf ? leaves[leaf++] : weights[inner++];
    }
  }
  // From the root down, each inner node turns one leaf into two.
  CodesOfEachSize sizes{0, 2};
  std::vector<uint32_t> depths(weights.size());
  for (size_t node = weights.size() - 1; node-- > 0;) {
    depths[node] = depths[parents[node]] + 1;
    uint32_t depth = std::min(depths[node], most_bits - 1);
    while (sizes[depth] == 0) --depth;
    --sizes[depth];
    sizes[depth + 1] += 2;
  }
  return sizes;
}

uint32_t reversed_code(uint32_t code, uint32_t size) {
  code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
  code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
  code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
  return ((code & 0xFF) << 8 | code >> 8) >> (16 - size);
}

PrefixCodes prefix_codes_for(std::span<const uint32_t> counts, uint32_t most_bits) {
  // Decoders want a complete code, which takes two symbols.
  auto spare = 2 - std::ranges::count_if(counts, [](uint32_t count) { return count > 0; });
  std::vector<uint32_t> order;
  order.reserve(counts.size());
  for (uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0 || spare-- > 0) order.push_back(counts[symbol] << 9 | symbol);
  }
  std::ranges::sort(order);
  std::vector<uint32_t> weights(order.size());
  std::ranges::transform(order, weights.begin(), [](uint32_t entry) { return entry >> 9; });
  const CodesOfEachSize sizes = huffman_code_sizes(weights, most_bits);

  PrefixCodes codes(counts.size());
  CodesOfEachSize next{};
  auto commonest = order.rbegin();
  for (uint32_t size = 1; size <= most_bits; ++size) {
    next[size] = (next[size - 1] + sizes[size - 1]) << 1;
    for (uint32_t left = sizes[size]; left > 0; --left) codes[*commonest++ & 511].size = size;
  }
  for (PrefixCode& code : codes) {
    if (code.size > 0) code.bits = reversed_code(next[code.size]++, code.size);
  }
  return codes;
}

/// It writes 8 bytes at a time, and so needs that many to spare.
struct DeflateBitWriter {
  uint8_t* out;
  uint64_t waiting;
  uint32_t count;

  /// Up to 56 bits.
  void put(uint64_t bits, uint32_t size) {
    waiting |= bits << count;
    count += size;
    std::memcpy(out, &waiting, sizeof waiting);
    out += count / 8;
    waiting >>= count & 56;
    count &= 7;
  }
  void put(PrefixCode code) { put(code.bits, code.size); }
};

struct LengthSymbol {
  uint32_t symbol;
  uint32_t extra_bits;
};

/// For a match of 3 + `over` bytes.
constexpr LengthSymbol length_symbol_for(uint32_t over) {
  if (over == 255) return {285, 0};
  const auto extra = static_cast<uint32_t>(std::bit_width(over | 4)) - 3;
  return {257 + 4 * extra + (over >> extra), extra};
}

/// A code's size from 0 to 15, or a run: 16 of the size before, and 17 and 18 of zeros.
struct SizeRun {
  uint32_t symbol;
  uint32_t extra = 0;
  uint32_t extra_bits = 0;
};

std::vector<SizeRun> runs_of_code_sizes(const PrefixCodes& codes) {
  std::vector<SizeRun> runs;
  runs.reserve(codes.size());
  for (size_t at = 0; at < codes.size();) {
    const uint32_t size = codes[at].size;
    const uint32_t longest = size == 0 ? 138 : at > 0 && codes[at - 1].size == size ? 6 : 1;
    uint32_t length = 1;
    while (length < longest && at + length < codes.size() && codes[at + length].size == size) ++length;
    runs.push_back(length < 3    ? SizeRun{size}
                   : size > 0    ? SizeRun{16, length - 3, 2}
                   : length < 11 ? SizeRun{17, length - 3, 3}
                                 : SizeRun{18, length - 11, 7});
    at += length < 3 ? 1 : length;
  }
  return runs;
}

void write_block_header(DeflateBitWriter& out, bool last, PrefixCodes literals, PrefixCodes distances) {
  constexpr std::array<uint8_t, 19> order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  while (literals.back().size == 0) literals.pop_back();
  while (distances.back().size == 0) distances.pop_back();
  out.put(last ? 0b101 : 0b100, 3);
  out.put(literals.size() - 257, 5);
  out.put(distances.size() - 1, 5);

  literals.insert(literals.end(), distances.begin(), distances.end());
  const std::vector<SizeRun> runs = runs_of_code_sizes(literals);
  std::array<uint32_t, order.size()> counts{};
  for (const SizeRun& run : runs) ++counts[run.symbol];
  const PrefixCodes codes = prefix_codes_for(counts, 7);
  out.put(order.size() - 4, 4);
  for (const uint8_t symbol : order) out.put(codes[symbol].size, 3);
  for (const SizeRun& run : runs) out.put(codes[run.symbol].followed_by(run.extra, run.extra_bits));
}

}  // namespace

DeflateBlocks::DeflateBlocks()
    : tokens_(std::make_unique_for_overwrite<uint32_t[]>(block_tokens)),
      next_(tokens_.get()),
      end_(next_ + block_tokens) {}

void DeflateBlocks::write_block(bool last) {
  std::array<uint32_t, 286> counts{};
  for (uint32_t value = 0; value < 256; ++value) {
    counts[value] = firsts_[value] + seconds_[value];
    counts[length_symbol_for(value).symbol] += firsts_[256 + value];
  }
  counts[end_of_block] = 1;
  const PrefixCodes literals = prefix_codes_for(counts, most_code_bits);
  const PrefixCodes distances = prefix_codes_for(std::span(seconds_).subspan(256, 30), most_code_bits);

  std::array<PrefixCode, 512> firsts;
  std::array<PrefixCode, no_second + 1> seconds;
  std::array<uint8_t, no_second + 1> rest_bits{};
  for (uint32_t value = 0; value < 256; ++value) {
    firsts[value] = seconds[value] = literals[value];
    const auto [symbol, extra_bits] = length_symbol_for(value);
    firsts[256 + value] = literals[symbol].followed_by(value & ((1U << extra_bits) - 1), extra_bits);
  }
  for (uint32_t code = 0; code < 30; ++code) {
    seconds[256 + code] = distances[code];
    rest_bits[256 + code] = static_cast<uint8_t>(std::max(code / 2, 1U) - 1);
  }

  // A header has under 600 bytes, and a token at most 48 bits.
  const std::span<const uint32_t> tokens(tokens_.get(), next_);
  const auto block = std::make_unique_for_overwrite<uint8_t[]>(1024 + 6 * tokens.size());
  DeflateBitWriter header{block.get(), last_bits_ > 0 ? packed_.back() : 0U, last_bits_};
  if (last_bits_ > 0) packed_.pop_back();
  write_block_header(header, last, literals, distances);
  // A copy whose address is never taken stays in registers.
  DeflateBitWriter out = header;
  for (const uint32_t token : tokens) {
    const PrefixCode first = firsts[token & 511];
    const PrefixCode second = seconds[token >> 9 & 511].followed_by(token >> 18, rest_bits[token >> 9 & 511]);
    out.put(first.bits | uint64_t{second.bits} << first.size, first.size + second.size);
  }
  out.put(literals[end_of_block]);
  last_bits_ = out.count;
  packed_.insert(packed_.end(), block.get(), out.out + (last_bits_ > 0 ? 1 : 0));

  next_ = tokens_.get();
  firsts_ = {};
  seconds_ = {};
}

Bytes DeflateBlocks::finish(bool last) {
  write_block(last);
  if (!last) {
    // An empty stored block is three zero bits, and from the next whole byte its length twice.
    if (last_bits_ == 0 || last_bits_ > 5) packed_.push_back(0);
    packed_.insert(packed_.end(), {0, 0, 0xFF, 0xFF});
  }
  return std::move(packed_);
}

}  // namespace scanloom
