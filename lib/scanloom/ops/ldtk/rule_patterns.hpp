#pragma once

// Where the patterns of LDtk's rules match an IntGrid.

#include <array>
#include <map>
#include <vector>

#include "scanloom/model/map/ldtk.hpp"

namespace scanloom {

/// What one cell of a pattern asks.
struct CellTest {
  Point offset;
  bool of_group = false;
  int wanted = 0;
  bool equal = true;

  [[nodiscard]] bool passes(int value, int group) const {
    return ((of_group ? group : value) == wanted) == equal;
  }
};

/// `flips` mirror the pattern, as they do a tile.
std::vector<CellTest> tests_of_pattern(const LdtkRule& rule, int flips);

/// A bit for each cell, with the leftmost of each 64 in a word's lowest.
using CellBits = Grid<uint64_t>;

/// An IntGrid as patterns see it. The values outlive it.
class RuleSource {
 public:
  RuleSource(const Grid<int>& values, const std::vector<CellValue>& kinds);

  /// Clears the bits of the cells at which a test fails on the grid, 64 cells at a time.
  void rule_out(const std::vector<CellTest>& tests, CellBits& cells);
  /// Whether every test passes at the cell, on the grid and off it.
  bool matches(const std::vector<CellTest>& tests, Point cell, const LdtkRule& rule);

 private:
  [[nodiscard]] int group_of(int value) const;
  const CellBits& failing_cells(const CellTest& test);
  bool passes_outside(const CellTest& test, Point cell, const LdtkRule& rule);
  bool area_has(const CellTest& test, Point area);

  const Grid<int>& values_;
  Grid<int> groups_;
  std::map<int, int> group_by_value_;
  /// By what a test asks.
  std::map<std::array<int, 3>, CellBits> failing_;
  std::map<std::array<int, 3>, bool> found_in_area_;
};

}  // namespace scanloom
