#pragma once

#include "scanloom/ops/console/sub_palettes.hpp"

namespace scanloom {

/// How far one picture is from what the console shows.
struct FitError {
  int64_t pixels = 0;
  /// Those that have another colour than narrowing alone would give.
  int64_t changed = 0;
  /// Over the three channels.
  int64_t squared = 0;

  void operator+=(const FitError& other) {
    pixels += other.pixels;
    changed += other.changed;
    squared += other.squared;
  }
};

struct FittedArt {
  /// When it is set, nothing else is.
  std::optional<Misfit> misfit = {};
  TileBank bank = {};
  /// For each picture, an entry for each pattern's place. Those of empty blocks are absent.
  std::vector<Grid<std::optional<TileEntry>>> pictures = {};
  bool kept_indices = false;
  /// For each picture, when colours were reduced or tiles merged.
  std::vector<FitError> errors = {};
  /// Each starts with its file.
  std::vector<std::string> warnings = {};
};

/// Narrows the colours, finds the sub-palettes, and stores each pattern once.
FittedArt fit_art(const BlockArt& art, const FitRules& rules, Workers& workers);

}  // namespace scanloom
