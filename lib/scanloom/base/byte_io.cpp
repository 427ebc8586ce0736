#include "scanloom/base/byte_io.hpp"

#include <fmt/format.h>

#include <array>

namespace scanloom {

Error ByteReader::error(const std::string& message) const {
  return Error(message).at(fmt::format("byte {}", origin_ + position_));
}

void ByteReader::throw_truncated(size_t wanted) const {
  throw error(
      fmt::format("the data is truncated: {} more bytes are needed and {} are left", wanted, remaining()))
      .hint("copy or save the file again");
}

void ByteWriter::append(ByteView bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void ByteWriter::fill(size_t count, uint8_t value) {
  bytes_.resize(bytes_.size() + count, value);
}

void ByteWriter::little(uint64_t value, int count) {
  std::array<uint8_t, 8> bytes{};
  SCANLOOM_UNROLL
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(value >> (8 * i));
  append(std::span(bytes).first(count));
}

}  // namespace scanloom
