#pragma once

#include <functional>
#include <utility>

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/error.hpp"
#include "scanloom/base/platform.hpp"

namespace scanloom {

constexpr uint32_t swap_bytes(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

/// Takes a file's bytes piece by piece, in order.
using ByteSink = std::function<void(ByteView)>;

/// Reads numbers from bytes, little-endian unless the name says otherwise. Reading past the end is an Error.
class ByteReader {
 public:
  /// `origin` is the offset of `bytes` in their file, for messages.
  explicit ByteReader(ByteView bytes, size_t origin = 0) : bytes_(bytes), origin_(origin) {}

  ByteView take(size_t count) {
    if (count > remaining()) throw_truncated(count);
    position_ += count;
    return bytes_.subspan(position_ - count, count);
  }
  void skip(size_t count) { take(count); }
  void seek(size_t position) {
    if (position > position_) skip(position - position_);
    position_ = position;
  }
  /// A reader of the next `count` bytes alone.
  ByteReader section(size_t count) {
    const size_t start = origin_ + position_;
    return ByteReader(take(count), start);
  }

  uint8_t u8() { return take(1)[0]; }
  uint16_t u16() { return static_cast<uint16_t>(little(2)); }
  uint32_t u32() { return static_cast<uint32_t>(little(4)); }
  uint64_t u64() { return little(8); }
  int16_t i16() { return static_cast<int16_t>(u16()); }
  int32_t i32() { return static_cast<int32_t>(u32()); }
  uint16_t u16_big() { return static_cast<uint16_t>(swap_bytes(u16()) >> 16); }
  uint32_t u32_big() { return swap_bytes(u32()); }

  [[nodiscard]] size_t position() const { return position_; }
  [[nodiscard]] size_t remaining() const { return bytes_.size() - position_; }
  [[nodiscard]] ByteView rest() const { return bytes_.subspan(position_); }
  /// An Error placed at the current byte.
  [[nodiscard]] Error error(const std::string& message) const;

 private:
  uint64_t little(size_t count) {
    const uint8_t* data = take(count).data();
    uint64_t value = 0;
    SCANLOOM_UNROLL
    for (size_t i = 0; i < count; ++i) value |= uint64_t{data[i]} << (8 * i);
    return value;
  }
  [[noreturn]] void throw_truncated(size_t wanted) const;

  ByteView bytes_;
  size_t origin_;
  size_t position_ = 0;
};

/// Builds a file in memory, little-endian unless the name says otherwise.
class ByteWriter {
 public:
  void u8(uint32_t value) { bytes_.push_back(static_cast<uint8_t>(value)); }
  void u16(uint32_t value) { little(value, 2); }
  void u32(uint32_t value) { little(value, 4); }
  void u64(uint64_t value) { little(value, 8); }
  void u16_big(uint32_t value) { u16(swap_bytes(value) >> 16); }
  void u32_big(uint32_t value) { u32(swap_bytes(value)); }
  void append(ByteView bytes);
  void append(std::string_view text) { append(as_bytes(text)); }
  void fill(size_t count, uint8_t value = 0);

  [[nodiscard]] size_t size() const { return bytes_.size(); }
  [[nodiscard]] ByteView view() const { return bytes_; }
  Bytes finish() { return std::move(bytes_); }

 private:
  void little(uint64_t value, int count);

  Bytes bytes_;
};

}  // namespace scanloom
