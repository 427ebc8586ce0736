#include "scanloom/formats/heightmap/r16.hpp"

namespace scanloom {

void write_r16(RowSource& heights, const ByteSink& out) {
  for (int band = 0; band < band_count(heights.layout().size); ++band) {
    Image rows = heights.read_band(band);
    const std::span<uint8_t> bytes = rows.bytes();
    for (size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
    out(bytes);
  }
}

}  // namespace scanloom
