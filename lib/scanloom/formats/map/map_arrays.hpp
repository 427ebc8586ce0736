#pragma once

// A layer as rows of numbers.

#include "scanloom/base/bytes.hpp"
#include "scanloom/model/map/cell_array.hpp"

namespace scanloom {

/// Throws at the first cell that `bits` cannot hold.
void check_cells_fit(const CellArray& array, int bits);

/// A line for each row, with commas.
std::string encode_csv_cells(const CellArray& array);
/// Little-endian.
Bytes encode_binary_cells(const CellArray& array, int bits);

}  // namespace scanloom
