#pragma once

#include <cstdint>

namespace scanloom {

/// SplitMix64 (Steele, Lea and Flood). Users store what is made from its numbers, so they never change.
class Random {
 public:
  explicit constexpr Random(uint64_t seed) : state_(seed) {}

  constexpr uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }
  /// From 0 to `bound` - 1.
  constexpr uint64_t below(uint64_t bound) { return next() % bound; }
  /// From 0 up to 1, which is left out.
  constexpr double fraction() { return static_cast<double>(next() >> 11) / (uint64_t{1} << 53); }
  /// From `least` to `most`, both included.
  constexpr int between(int least, int most) {
    return static_cast<int>(least + static_cast<int64_t>(below(int64_t{most} - least + 1)));
  }

 private:
  uint64_t state_;
};

}  // namespace scanloom
