#include "scanloom/formats/image/spr.hpp"

#include <fmt/format.h>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/image/common/image_checks.hpp"

namespace scanloom {

bool is_spr(ByteView file) {
  return file.size() > 2 && file.size() == 2 + size_t{file[0]} * file[1];
}

void check_spr(ByteView file) {
  if (is_spr(file)) return;
  ByteReader in(file);
  const Size size{in.u8(), in.u8()};
  limits::check_image_size(size.w, size.h);
  throw Error(fmt::format("an SPR of {}x{} has {} bytes, but the file has {}", size.w, size.h,
                          size.area() + 2, file.size()))
      .hint("it is truncated, or another program's kind of SPR");
}

Image decode_spr(ByteView file, Palette palette) {
  check_spr(file);
  for (int index = 0; index < palette.size(); ++index) palette.colors[index].a = index == 0 ? 0 : 255;
  Image image({{file[0], file[1]}, PixelKind::indexed, 8, std::move(palette)},
              {file.begin() + 2, file.end()});
  try {
    check_indices(image);
  } catch (const Error& error) {
    throw error.hint("give the palette that the sprite was made with");
  }
  return image;
}

void check_spr_size(Size size) {
  if (size.w <= limits::spr_side && size.h <= limits::spr_side) return;
  throw Error(fmt::format("{}x{} is larger than an SPR frame can be ({}x{})", size.w, size.h,
                          limits::spr_side, limits::spr_side))
      .hint("cut it with --grid");
}

Bytes encode_spr(const Image& image) {
  check_spr_size(image.size());
  Bytes file(2 + image.bytes().size());
  file[0] = static_cast<uint8_t>(image.width());
  file[1] = static_cast<uint8_t>(image.height());
  std::ranges::copy(image.bytes(), file.begin() + 2);
  return file;
}

}  // namespace scanloom
