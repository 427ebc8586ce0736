#include "scanloom/formats/map/map_arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scanloom/model/map/map_tiles.hpp"

namespace scanloom {

void check_cells_fit(const CellArray& array, int bits) {
  const std::span<const uint32_t> cells = array.cells.cells();
  const auto found = std::ranges::find_if(cells, [&](uint64_t cell) { return cell >> bits != 0; });
  if (found == cells.end()) return;
  const auto at = static_cast<int>(found - cells.begin());
  const bool flipped = *found > gid_id_mask;
  throw Error(fmt::format("{}{} does not fit in {} bits", *found,
                          flipped ? fmt::format(", which is tile {} flipped,", *found & gid_id_mask) : "",
                          bits))
      .at(layer_name(*array.layer) + ", " +
          cell_name(array.first + Point{at % array.cells.width(), at / array.cells.width()}))
      .hint(fmt::format("give --cell-bits {}", *found >> 16 != 0 ? 32 : 16));
}

std::string encode_csv_cells(const CellArray& array) {
  std::string text;
  for (int y = 0; y < array.cells.height(); ++y)
    fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(array.cells.row(y), ","));
  return text;
}

Bytes encode_binary_cells(const CellArray& array, int bits) {
  Bytes bytes;
  bytes.reserve(array.cells.cells().size() * bits / 8);
  for (const uint32_t cell : array.cells.cells()) {
    for (int shift = 0; shift < bits; shift += 8) bytes.push_back(static_cast<uint8_t>(cell >> shift));
  }
  return bytes;
}

}  // namespace scanloom
