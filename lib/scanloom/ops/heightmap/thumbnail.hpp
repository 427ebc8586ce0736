#pragma once

#include <array>
#include <mutex>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// Shrinks a picture that arrives in bands, by averaging the pixels of each box. Alpha is left out.
class Thumbnail {
 public:
  /// Collects one band on one thread.
  class Band {
   public:
    explicit Band(Thumbnail& whole);
    /// Rows come in order, and no more than band_rows of them.
    void add_row(int y, std::span<const Rgba> colors);
    /// Passes on the rows added since the last call. Called after the last row.
    void flush();

   private:
    Thumbnail& whole_;
    std::vector<uint16_t> column_sums_;
    int box_row_ = 0;
    int rows_ = 0;
  };

  /// The result keeps the picture's shape, and is no larger than it or than `most_side`.
  Thumbnail(Size picture, int most_side);
  /// In RGB, once every band is flushed.
  [[nodiscard]] Image image() const;

 private:
  struct Box {
    std::array<uint64_t, 3> sums{};
    uint64_t pixels = 0;
  };

  Size picture_;
  std::mutex mutex_;
  Grid<Box> boxes_;
};

}  // namespace scanloom
