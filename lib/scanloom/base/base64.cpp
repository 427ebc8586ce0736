#include "scanloom/base/base64.hpp"

#include <fmt/format.h>

#include <array>

#include "scanloom/base/error.hpp"

namespace scanloom {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr uint8_t base64_skipped = 64;
constexpr uint8_t base64_foreign = 65;

constexpr std::array<uint8_t, 256> base64_values = [] {
  std::array<uint8_t, 256> values{};
  values.fill(base64_foreign);
  for (const char blank : std::string_view(" \t\r\n")) values[static_cast<uint8_t>(blank)] = base64_skipped;
  for (uint8_t i = 0; i < 64; ++i) values[static_cast<uint8_t>(base64_digits[i])] = i;
  return values;
}();

}  // namespace

std::string encode_base64(ByteView bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (size_t start = 0; start < bytes.size(); start += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - start);
    uint32_t group = 0;
    for (size_t i = 0; i < count; ++i) group |= uint32_t{bytes[start + i]} << (16 - 8 * i);
    for (size_t i = 0; i <= count; ++i) text[start / 3 * 4 + i] = base64_digits[group >> (18 - 6 * i) & 63];
  }
  return text;
}

Bytes decode_base64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
  Bytes bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t pending = 0;
  int bits = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const uint8_t value = base64_values[static_cast<uint8_t>(text[i])];
    if (value == base64_skipped) continue;
    if (value == base64_foreign) throw Error(fmt::format("character {} of the data is not base64", i + 1));
    pending = pending << 6 | value;
    bits += 6;
    if (bits >= 8) bytes.push_back(static_cast<uint8_t>(pending >> (bits -= 8)));
  }
  return bytes;
}

}  // namespace scanloom
