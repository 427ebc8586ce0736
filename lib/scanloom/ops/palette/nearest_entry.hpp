#pragma once

#include <atomic>
#include <bitset>
#include <span>
#include <vector>

#include "scanloom/model/palette.hpp"
#include "scanloom/ops/palette/color_search.hpp"

namespace scanloom {

/// Some of a palette's indices.
using SlotSet = std::bitset<256>;

/// Finds the truly nearest palette entry, and of equals the first. It learns as it goes, so it is quick to
/// make and quick on large pictures. Safe to share between threads.
class NearestEntry {
 public:
  /// Chooses among the `usable` entries. An opaque colour gets an opaque one wherever there is any.
  NearestEntry(const Palette& palette, const SlotSet& usable);

  [[nodiscard]] const Palette& palette() const { return palette_; }
  [[nodiscard]] uint8_t find(Rgba color) const;
  void find_all(std::span<const Rgba> colors, std::span<uint8_t> indices) const;

 private:
  void find_batch(std::span<const Rgba> colors, uint8_t* indices) const;
  [[nodiscard]] uint8_t look_further(Rgba color) const;
  [[nodiscard]] uint8_t best_in_list(uint64_t list, int count, Rgba color) const;
  [[nodiscard]] uint64_t list_for_cube(uint32_t cube) const;
  [[nodiscard]] uint8_t search(Rgba color) const;

  Palette palette_;
  SlotSet usable_;
  ColorSearch opaque_;
  ColorSearch any_;
  /// The answer for every colour with alpha 0.
  uint8_t clear_index_ = 0;
  /// By index: the channels spread out for a dot product in one multiplication, and the rank at black.
  std::array<uint64_t, 256> spread_{};
  std::array<int64_t, 256> base_rank_{};
  /// By index: the colour as a word, with the index in place of alpha.
  std::array<uint32_t, 256> tagged_{};
  /// For each cube of opaque colours, up to seven contenders with their number in the top byte; 0 until the
  /// cube is met. Threads that race store the same value. One more, always 0, stands for all other colours.
  mutable std::vector<std::atomic<uint64_t>> cubes_;
  /// Recent results of full searches, each with its colour.
  mutable std::vector<std::atomic<uint64_t>> searched_;
};

}  // namespace scanloom
