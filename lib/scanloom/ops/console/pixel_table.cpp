#include "scanloom/ops/console/pixel_table.hpp"

#include <algorithm>

#include "scanloom/base/hash.hpp"

namespace scanloom {

uint32_t PixelTable::hash(ByteView block) {
  return static_cast<uint32_t>(hash_of(block).low);
}

size_t PixelTable::slot_for(ByteView block, uint32_t its_hash) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = its_hash & mask;
  const auto holds_block = [&](uint32_t number) {
    return hashes_[number] == its_hash && as_text((*this)[number]) == as_text(block);
  };
  while (slots_[slot] != 0 && !holds_block(slots_[slot] - 1)) slot = (slot + 1) & mask;
  return slot;
}

std::optional<uint32_t> PixelTable::find(ByteView block) const {
  const uint32_t found = slots_[slot_for(block, hash(block))];
  return found == 0 ? std::nullopt : std::optional(found - 1);
}

uint32_t PixelTable::add(ByteView block, uint32_t its_hash) {
  uint32_t& slot = slots_[slot_for(block, its_hash)];
  if (slot != 0) return slot - 1;
  bytes_.insert(bytes_.end(), block.begin(), block.end());
  hashes_.push_back(its_hash);
  slot = size();
  if (2 * hashes_.size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (uint32_t number = 0; number < size(); ++number)
      slots_[slot_for((*this)[number], hashes_[number])] = number + 1;
  }
  return size() - 1;
}

Bytes flipped_pixels(ByteView pixels, Size size, FlipBits flips) {
  const size_t pixel_bytes = pixels.size() / size.area();
  const size_t row_bytes = pixel_bytes * size.w;
  Bytes flipped(pixels.size());
  for (int y = 0; y < size.h; ++y) {
    const uint8_t* const from = &pixels[((flips & 2) != 0 ? size.h - 1 - y : y) * row_bytes];
    uint8_t* const to = &flipped[y * row_bytes];
    if ((flips & 1) == 0) {
      std::copy_n(from, row_bytes, to);
      continue;
    }
    std::reverse_copy(from, from + row_bytes, to);
    for (size_t at = 0; pixel_bytes > 1 && at < row_bytes; at += pixel_bytes)
      std::reverse(to + at, to + at + pixel_bytes);
  }
  return flipped;
}

std::vector<Bytes> patterns_of_block(ByteView indices, Size block, Size pattern) {
  const int columns = block.w / pattern.w;
  std::vector<Bytes> parts(block.area() / pattern.area());
  for (int y = 0; y < block.h; ++y) {
    for (int column = 0; column < columns; ++column) {
      const ByteView row = indices.subspan(y * block.w + column * pattern.w, pattern.w);
      Bytes& part = parts[y / pattern.h * columns + column];
      part.insert(part.end(), row.begin(), row.end());
    }
  }
  return parts;
}

std::optional<PatternTable::Match> PatternTable::find(ByteView pixels) const {
  if (const std::optional<uint32_t> number = table_.find(pixels)) return Match{*number};
  for (FlipBits flips = 1; flips < flips_; ++flips) {
    if (const std::optional<uint32_t> number = table_.find(flipped_pixels(pixels, size_, flips)))
      return Match{*number, flips};
  }
  return std::nullopt;
}

PatternTable::Match PatternTable::add(ByteView pixels) {
  const std::optional<Match> found = find(pixels);
  return found ? *found : Match{table_.add(pixels)};
}

}  // namespace scanloom
