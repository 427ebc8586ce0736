#include "scanloom/ops/palette/index_frames.hpp"

#include <algorithm>

#include "scanloom/ops/palette/map_frames.hpp"
#include "scanloom/ops/palette/shared_palette.hpp"

namespace scanloom {

std::vector<Frame> index_frames(std::vector<Frame> frames, Workers& workers) {
  if (std::ranges::all_of(frames, [](const Frame& frame) { return frame.image.indexed(); })) return frames;
  const Palette palette = PalettePlan(histogram_of(frames, workers), {}).make(workers);
  Diagnostics promised_by_contract;
  return map_frames(std::move(frames), {palette, {}}, promised_by_contract, workers);
}

}  // namespace scanloom
