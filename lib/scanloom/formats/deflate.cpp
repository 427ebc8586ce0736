#include "scanloom/formats/deflate.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "scanloom/base/error.hpp"

namespace scanloom {

Bytes inflate_bytes(ByteView packed, DeflateWrapper wrapper, size_t most_bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const bool zlib = wrapper == DeflateWrapper::zlib;
  Bytes bytes(std::min(most_bytes, packed.size() * deflate_best_ratio));
  size_t count = 0;
  const libdeflate_result result = (zlib ? libdeflate_zlib_decompress : libdeflate_gzip_decompress)(
      inflater.get(), packed.data(), packed.size(), bytes.data(), bytes.size(), &count);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
    throw Error(fmt::format("the compressed data holds more than the {} bytes expected", most_bytes));
  }
  if (result != LIBDEFLATE_SUCCESS) {
    throw Error(fmt::format("the {} data is damaged or truncated", zlib ? "zlib" : "gzip"));
  }
  bytes.resize(count);
  return bytes;
}

Bytes deflate_bytes(ByteView bytes, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  const size_t room = libdeflate_zlib_compress_bound(deflater.get(), bytes.size());
  const auto packed = std::make_unique_for_overwrite<uint8_t[]>(room);
  const size_t count =
      libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), packed.get(), room);
  return {packed.get(), packed.get() + count};
}

Bytes deflate_with_zlib(ByteView bytes, bool filtered) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL,
                   filtered ? Z_FILTERED : Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);
  const size_t room = deflateBound(&stream, bytes.size());
  const auto packed = std::make_unique_for_overwrite<uint8_t[]>(room);
  stream.next_in = const_cast<uint8_t*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = packed.get();
  stream.avail_out = static_cast<uInt>(room);
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw Error("the pixels could not be compressed");
  return {packed.get(), stream.next_out};
}

}  // namespace scanloom
