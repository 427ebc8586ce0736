#include "scanloom/base/byte_io.hpp"

#include <fmt/format.h>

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
  for (int i = 0; i < count; ++i) bytes_.push_back(static_cast<uint8_t>(value >> (8 * i)));
}

}  // namespace scanloom
