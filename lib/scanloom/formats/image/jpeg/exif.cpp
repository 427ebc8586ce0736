#include "scanloom/formats/image/jpeg/exif.hpp"

#include "scanloom/base/byte_io.hpp"

namespace scanloom {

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

}  // namespace scanloom
