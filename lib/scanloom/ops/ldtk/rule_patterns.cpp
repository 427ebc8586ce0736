#include "scanloom/ops/ldtk/rule_patterns.hpp"

#include <algorithm>
#include <cstdlib>

namespace scanloom {
namespace {

/// In a pattern: any value but 0. Below it, 1000 times one more than a group's uid stands for the group.
constexpr int any_value = 1000001;
constexpr int group_step = 1000;
constexpr int no_group = -1;

constexpr int area_side = 10;

}  // namespace

std::vector<CellTest> tests_of_pattern(const LdtkRule& rule, int flips) {
  std::vector<CellTest> tests;
  for (int at = 0; at < std::ssize(rule.pattern); ++at) {
    const int code = std::abs(rule.pattern[at]);
    if (code == 0) continue;
    const Point offset{at % rule.size - rule.size / 2, at / rule.size - rule.size / 2};
    CellTest test{{(flips & 1) != 0 ? -offset.x : offset.x, (flips & 2) != 0 ? -offset.y : offset.y},
                  false,
                  code,
                  rule.pattern[at] > 0};
    if (code == any_value) {
      test = {test.offset, false, 0, !test.equal};
    } else if (code >= group_step) {
      test = {test.offset, true, code / group_step - 1, test.equal};
    }
    tests.push_back(test);
  }
  return tests;
}

RuleSource::RuleSource(const Grid<int>& values, const std::vector<CellValue>& kinds)
    : values_(values), groups_(values.size()) {
  for (const CellValue& kind : kinds) group_by_value_.try_emplace(kind.value, kind.group);
  std::ranges::transform(values.cells(), groups_.cells().begin(), [&](int value) { return group_of(value); });
}

void RuleSource::rule_out(const std::vector<CellTest>& tests, CellBits& cells) {
  for (const CellTest& test : tests) {
    const CellBits& failing = failing_cells(test);
    const int shift = test.offset.x;
    for (int y = std::max(0, -test.offset.y); y < std::min(cells.height(), failing.height() - test.offset.y);
         ++y) {
      const std::span<const uint64_t> row = failing.row(y + test.offset.y);
      const auto word = [&](int x) { return x >= 0 && x < std::ssize(row) ? row[x] : 0; };
      for (int x = 0; x < cells.width(); ++x)
        cells[{x, y}] &= ~(shift == 0  ? word(x)
                           : shift > 0 ? word(x) >> shift | word(x + 1) << (64 - shift)
                                       : word(x) << -shift | word(x - 1) >> (64 + shift));
    }
  }
}

const CellBits& RuleSource::failing_cells(const CellTest& test) {
  const auto [known, is_new] = failing_.try_emplace({test.wanted, test.of_group ? 1 : 0, test.equal ? 1 : 0},
                                                    Size{(values_.width() + 63) / 64, values_.height()});
  for (int y = 0; is_new && y < values_.height(); ++y) {
    for (int x = 0; x < values_.width(); ++x)
      known->second[{x / 64, y}] |= uint64_t{test.passes(values_[{x, y}], groups_[{x, y}]) ? 0U : 1U}
                                    << x % 64;
  }
  return known->second;
}

bool RuleSource::matches(const std::vector<CellTest>& tests, Point cell, const LdtkRule& rule) {
  for (const CellTest& test : tests) {
    const Point at = cell + test.offset;
    if (values_.contains(at) ? !test.passes(values_[at], groups_[at]) : !passes_outside(test, cell, rule))
      return false;
  }
  return true;
}

int RuleSource::group_of(int value) const {
  const auto found = group_by_value_.find(value);
  return found != group_by_value_.end() ? found->second : no_group;
}

/// The editor skips a rule unless each value that it needs is in one of the areas of 10 x 10 cells that
/// hold the pattern's corners. That shows only where the value is found off the grid.
bool RuleSource::passes_outside(const CellTest& test, Point cell, const LdtkRule& rule) {
  if (!rule.outside || !test.passes(*rule.outside, group_of(*rule.outside))) return false;
  if (!test.equal || (!test.of_group && test.wanted == 0)) return true;
  const int reach = rule.size / 2;
  return std::ranges::any_of(
      std::array<Point, 4>{{{-reach, -reach}, {reach, -reach}, {-reach, reach}, {reach, reach}}},
      [&](Point corner) {
        return area_has(test, {(cell.x + corner.x) / area_side, (cell.y + corner.y) / area_side});
      });
}

bool RuleSource::area_has(const CellTest& test, Point area) {
  const auto [known, is_new] =
      found_in_area_.try_emplace({test.of_group ? -1 - test.wanted : test.wanted, area.x, area.y}, false);
  for (int at = 0; is_new && at < area_side * area_side; ++at) {
    const Point cell{area.x * area_side + at % area_side, area.y * area_side + at / area_side};
    known->second |= values_.contains(cell) && test.passes(values_[cell], groups_[cell]);
  }
  return known->second;
}

}  // namespace scanloom
