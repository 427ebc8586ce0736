// A tile layer's data: width x height global ids by rows, or on an infinite map the same for each chunk.
// The ids are <tile gid> elements, CSV, a JSON array, or base64 of little-endian 32-bit words, which may be
// compressed with zlib, gzip or zstd.

#include <fmt/format.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <charconv>
#include <cstring>

#include "scanloom/base/base64.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"
#include "scanloom/model/map/map_tiles.hpp"

namespace scanloom {
namespace {

/// In the order of their names in layer_coding().
enum class CellEncoding { plain, csv, base64 };
enum class CellCompression { none, zlib, gzip, zstd };

struct CellCoding {
  CellEncoding encoding;
  CellCompression compression;
};

CellCoding layer_coding(const TiledNode& data) {
  if (data.text("encoding").empty()) return {CellEncoding::plain, CellCompression::none};
  if (data.choice("encoding", {"csv", "base64"}) == 0)
    return {data.is_xml() ? CellEncoding::csv : CellEncoding::plain, CellCompression::none};
  if (data.text("compression").empty()) return {CellEncoding::base64, CellCompression::none};
  return {CellEncoding::base64,
          static_cast<CellCompression>(1 + data.choice("compression", {"zlib", "gzip", "zstd"}))};
}

std::string nth_cell_name(Rect area, size_t position) {
  const int64_t columns = std::max(area.w, 1);
  const auto index = static_cast<int64_t>(position);
  return cell_name({area.x + static_cast<int>(index % columns), area.y + static_cast<int>(index / columns)});
}

void check_cell_count(size_t count, Rect area) {
  const auto wanted = static_cast<size_t>(area.size().area());
  if (count == wanted) return;
  throw Error(fmt::format("the data {}: it has {}, and {}x{} cells need {}",
                          count < wanted ? "ends here" : "goes on after the last cell",
                          counted(static_cast<int64_t>(count), "tile"), area.w, area.h, wanted))
      .at(nth_cell_name(area, std::min(count, std::max<size_t>(wanted, 1) - 1)))
      .hint("correct the data, or the width and height");
}

Error bad_gid_error(std::string_view found, Rect area, size_t position) {
  constexpr size_t longest_quoted = 30;
  return Error(fmt::format("expected a tile id from 0 to {}, found '{}'", UINT32_MAX,
                           found.substr(0, longest_quoted)))
      .at(nth_cell_name(area, position));
}

/// A comma after the last id is allowed.
std::vector<Gid> csv_gids(std::string_view text, Rect area) {
  std::vector<Gid> gids;
  for (text = trim(text); !text.empty();) {
    const size_t length = std::min(text.find(','), text.size());
    const std::string_view word = trim(text.substr(0, length));
    Gid gid = 0;
    const std::from_chars_result read = std::from_chars(word.data(), word.data() + word.size(), gid);
    if (read.ec != std::errc() || read.ptr != word.data() + word.size())
      throw bad_gid_error(word, area, gids.size());
    gids.push_back(gid);
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return gids;
}

std::vector<Gid> plain_gids(const TiledNode& node, Rect area) {
  std::vector<Gid> gids;
  if (node.is_xml()) {
    for (const TiledNode& tile : node.children("data", "tile")) gids.push_back(tile.unsigned_or_zero("gid"));
    return gids;
  }
  const JsonField data = node.json()["data"];
  if (!data.is_array()) throw data.expected("an array of tile ids");
  for (const Json& item : *data.value().get_if<Json::Array>()) {
    const std::optional<int64_t> id = whole_number(item);
    if (!id || *id < 0 || *id > UINT32_MAX) throw bad_gid_error(item.dump_line(), area, gids.size());
    gids.push_back(static_cast<Gid>(*id));
  }
  return gids;
}

Bytes unpack_zstd(ByteView packed, size_t most_bytes) {
  // A block of 4 bytes gives at most 128 KiB.
  constexpr size_t best_ratio = 32768;
  Bytes bytes(std::min(most_bytes, packed.size() * best_ratio));
  const size_t count = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  if (ZSTD_getErrorCode(count) == ZSTD_error_dstSize_tooSmall)
    throw Error(fmt::format("the compressed data holds more than the {} bytes expected", most_bytes));
  if (ZSTD_isError(count) != 0) throw Error("the zstd data is damaged or truncated");
  bytes.resize(count);
  return bytes;
}

Bytes unpack_cell_bytes(Bytes packed, CellCompression compression, size_t most_bytes) {
  if (compression == CellCompression::none || packed.empty()) return packed;
  if (compression == CellCompression::zstd) return unpack_zstd(packed, most_bytes);
  // Tiled takes either wrapper under either name.
  return inflate_bytes(packed, packed[0] == 0x1F ? DeflateWrapper::gzip : DeflateWrapper::zlib, most_bytes);
}

Grid<Gid> grid_of_words(ByteView words, Rect area) {
  const size_t wanted = area.size().area() * sizeof(Gid);
  check_cell_count((words.size() + (words.size() > wanted ? sizeof(Gid) - 1 : 0)) / sizeof(Gid), area);
  Grid<Gid> grid(area.size());
  if (wanted > 0) std::memcpy(grid.cells().data(), words.data(), wanted);
  return grid;
}

Grid<Gid> read_cell_block(const TiledNode& node, CellCoding coding, Rect area) {
  if (coding.encoding == CellEncoding::base64) {
    const size_t wanted = area.size().area() * sizeof(Gid);
    return grid_of_words(unpack_cell_bytes(decode_base64(node.data()), coding.compression, wanted), area);
  }
  const std::vector<Gid> gids =
      coding.encoding == CellEncoding::csv ? csv_gids(node.data(), area) : plain_gids(node, area);
  return grid_of_words({reinterpret_cast<const uint8_t*>(gids.data()), gids.size() * sizeof(Gid)}, area);
}

Rect cell_block_area(const TiledNode& node, Size fallback) {
  constexpr int most = limits::coordinate;
  const Rect area{node.integer_or("x", 0, -most, most), node.integer_or("y", 0, -most, most),
                  node.integer_or("width", fallback.w, 0, most),
                  node.integer_or("height", fallback.h, 0, most)};
  static_assert(limits::map_cells * sizeof(Gid) <= limits::layer_bytes, "the cells bound what is unpacked");
  limits::check(area.size().area(), limits::map_cells, "cells in a layer");
  return area;
}

void count_stored_cells(int64_t count, int64_t& total_cells) {
  total_cells += count;
  limits::check(total_cells, limits::map_total_cells, "cells in all layers");
}

void add_cell_chunk(const TiledNode& node, CellCoding coding, Rect area, Cells& cells, int64_t& total_cells) {
  const auto stored = [](int first, int end) {
    return int64_t{Cells::chunk_side} *
           (floor_div(end - 1, Cells::chunk_side) - floor_div(first, Cells::chunk_side) + 1);
  };
  count_stored_cells(stored(area.x, area.right()) * stored(area.y, area.bottom()), total_cells);
  const Grid<Gid> block = read_cell_block(node, coding, area);
  for (int y = 0; y < area.h && area.w > 0; ++y) {
    for (int x = 0; x < area.w; ++x) cells.set(area.corner() + Point{x, y}, block[{x, y}]);
  }
}

}  // namespace

Cells read_tiled_cells(const TiledNode& layer, const TileMap& map, int64_t& total_cells) {
  const std::optional<TiledNode> data = layer.is_xml() ? layer.child("data") : layer;
  if (!data) return {};
  const CellCoding coding = layer_coding(*data);
  const std::vector<TiledNode> chunks = data->children("chunks", "chunk");
  const bool bare =
      data->is_xml() ? trim(data->data()).empty() && !data->child("tile") : !data->child("data");
  Cells cells;
  if (!chunks.empty() || (bare && map.infinite)) {
    for (const TiledNode& chunk : chunks)
      add_cell_chunk(chunk, coding, cell_block_area(chunk, {}), cells, total_cells);
    return cells;
  }
  const Rect area = cell_block_area(layer, map.size);
  if (map.infinite || area.corner() != Point{}) {
    add_cell_chunk(*data, coding, area, cells, total_cells);
    return cells;
  }
  count_stored_cells(area.size().area(), total_cells);
  return read_cell_block(*data, coding, area);
}

Rect read_tiled_layer_area(const TiledNode& layer, Size map) {
  return cell_block_area(layer, map);
}

}  // namespace scanloom
