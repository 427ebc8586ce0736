#include "scanloom/ops/level/level_cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

/// Takes one UTF-8 character from the start of text that has one.
std::string_view take_symbol(std::string_view& text) {
  size_t length = 1;
  while (length < std::min<size_t>(text.size(), 4) && (text[length] & 0xC0) == 0x80) ++length;
  const std::string_view symbol = text.substr(0, length);
  text.remove_prefix(length);
  return symbol;
}

uint32_t packed_symbol(std::string_view symbol) {
  uint32_t packed = 0;
  for (const char byte : symbol) packed = packed << 8 | static_cast<uint8_t>(byte);
  return packed;
}

int64_t symbol_count(std::string_view row) {
  int64_t count = 0;
  for (; !row.empty(); ++count) take_symbol(row);
  return count;
}

Error unknown_symbol_error(std::string_view symbol) {
  const auto first = static_cast<uint8_t>(symbol[0]);
  if (symbol.size() == 1 && first >= 0x80) {
    return Error(fmt::format("byte 0x{:02x} is not UTF-8", first)).hint("save the file as UTF-8");
  }
  return Error(fmt::format("the symbol {} is not in the legend", Json(symbol).dump_line()))
      .hint("add it there");
}

/// Transparent pixels are alike, whatever colour they hide.
uint32_t packed_legend_color(Rgba color) {
  return color.a == 0 ? 0 : color.packed();
}

LegendCells empty_cells(int64_t width, int64_t height) {
  if (width == 0 || height == 0) throw Error("the level has no cells");
  limits::check(width * height, limits::map_cells, "cells");
  return LegendCells({static_cast<int>(width), static_cast<int>(height)});
}

void check_row_length(std::string_view row, int y, int64_t width) {
  const int64_t length = symbol_count(row);
  if (length == width) return;
  throw Error(fmt::format("this row has {}, and the first has {}", counted(length, "cell"), width))
      .at(cell_place({static_cast<int>(std::min(length, width)), y}))
      .hint("make every row the same length");
}

/// `classify` gives a pixel's legend position, or throws.
template <typename Classify>
LegendCells classify_pixels(const Image& image, Classify classify) {
  LegendCells cells = empty_cells(image.width(), image.height());
  std::vector<Rgba> colors(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), colors);
    for (int x = 0; x < image.width(); ++x) cells[{x, y}] = classify(colors[x], Point{x, y});
  }
  return cells;
}

}  // namespace

LegendLookup symbol_lookup(const std::vector<LegendEntry>& legend) {
  LegendLookup lookup;
  for (const LegendEntry& entry : legend) {
    if (symbol_count(entry.key) != 1) {
      throw Error(fmt::format("a symbol is one character, and this key has {}", symbol_count(entry.key)))
          .at(entry.place);
    }
    lookup.emplace(packed_symbol(entry.key), static_cast<uint16_t>(&entry - legend.data()));
  }
  return lookup;
}

LegendLookup color_lookup(const std::vector<LegendEntry>& legend) {
  LegendLookup lookup;
  for (const LegendEntry& entry : legend) {
    const std::optional<Rgba> color = parse_color(entry.key);
    if (!color)
      throw Error("the legend of an image has colours for keys").at(entry.place).hint("write #rrggbb");
    if (!lookup.emplace(packed_legend_color(*color), static_cast<uint16_t>(lookup.size())).second) {
      throw Error("this colour is in the legend twice").at(entry.place);
    }
  }
  return lookup;
}

LegendCells cells_from_rows(const std::vector<std::string_view>& rows, const LegendLookup& symbols) {
  const int64_t width = rows.empty() ? 0 : symbol_count(rows[0]);
  for (size_t y = 1; y < rows.size(); ++y) check_row_length(rows[y], static_cast<int>(y), width);
  LegendCells cells = empty_cells(width, std::ssize(rows));
  for (int y = 0; y < cells.height(); ++y) {
    std::string_view rest = rows[y];
    for (int x = 0; x < cells.width(); ++x) {
      const std::string_view symbol = take_symbol(rest);
      const auto found = symbols.find(packed_symbol(symbol));
      if (found == symbols.end()) throw unknown_symbol_error(symbol).at(cell_place({x, y}));
      cells[{x, y}] = found->second;
    }
  }
  return cells;
}

LegendCells cells_from_text(std::string_view text, const LegendLookup& symbols) {
  std::vector<std::string_view> rows;
  for (std::string_view line : split_lines(text)) {
    if (!symbols.contains(' ')) line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (!rows.empty() || !line.empty()) rows.push_back(line);
  }
  while (!rows.empty() && rows.back().empty()) rows.pop_back();
  return cells_from_rows(rows, symbols);
}

LegendCells cells_from_trimmed_text(std::string_view text, const LegendLookup& symbols,
                                    Diagnostics& warnings) {
  std::vector<std::string_view> lines = split_lines(text);
  const auto first = std::ranges::find_if(lines, [](std::string_view line) { return !line.empty(); });
  if (first != lines.begin())
    warnings.warn(fmt::format("the {} at the top of the file gave no row; a row of empty cells needs a space",
                              counted(first - lines.begin(), "blank line")));
  lines.erase(lines.begin(), first);
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  int64_t width = 0;
  for (const std::string_view line : lines) width = std::max(width, symbol_count(line));
  limits::check(width * std::ssize(lines), limits::map_cells, "cells");
  std::vector<std::string> rows(lines.begin(), lines.end());
  for (std::string& row : rows) row.append(width - symbol_count(row), ' ');
  return cells_from_rows({rows.begin(), rows.end()}, symbols);
}

LegendCells cells_from_colors(const Image& image, const LegendLookup& colors) {
  return classify_pixels(image, [&](Rgba color, Point cell) {
    const auto found = colors.find(packed_legend_color(color));
    if (found != colors.end()) return found->second;
    throw Error(fmt::format("the colour {} is not in the legend", color_text(color)))
        .at(cell_place(cell))
        .hint("add it there, or paint without smoothing and save in a lossless format");
  });
}

LegendCells cells_from_heights(const Image& image, const std::vector<HeightBand>& bands) {
  return classify_pixels(image, [&](Rgba color, Point cell) {
    const auto [least, most] = std::minmax({color.r, color.g, color.b});
    const int height = color.a == 0 ? 0 : (least + most) / 2;
    const auto band = std::ranges::lower_bound(bands, height, {}, &HeightBand::up_to);
    if (band != bands.end()) return static_cast<uint16_t>(band->entry);
    throw Error(
        fmt::format("the height {} is above the last band, which goes up to {}", height, bands.back().up_to))
        .at(cell_place(cell))
        .hint("leave \"up-to\" out of the last band");
  });
}

std::string cell_place(Point cell) {
  return fmt::format("row {}, column {} (from 0)", cell.y, cell.x);
}

void check_on_map(Point cell, Size map, const std::string& place) {
  if (map.contains(cell)) return;
  throw Error(fmt::format("{} is off the map, which has {} and {}", cell_place(cell), counted(map.h, "row"),
                          counted(map.w, "column")))
      .at(place)
      .hint("a cell is written [column, row]");
}

}  // namespace scanloom
