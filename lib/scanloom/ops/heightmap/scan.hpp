#pragma once

#include <memory>
#include <string>

#include "scanloom/base/workers.hpp"
#include "scanloom/model/grid.hpp"
#include "scanloom/model/heightmap/heightmap.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/ops/heightmap/normalize.hpp"

namespace scanloom {

constexpr int preview_side = 128;

/// What a scan is to give besides the identity, the peaks and the preview.
struct ScanRequest {
  bool colors = false;
  bool fine_heights = false;
  /// Takes the heights as 8-bit grey, and is finished.
  RowSink* heights = nullptr;
  /// Takes the picture as it is, and is finished.
  RowSink* picture = nullptr;
};

struct HeightmapScan {
  HeightmapIdentity identity;
  HeightmapPeaks peaks;
  Image preview;
  /// Measured only in a 16-bit picture.
  SampleSet samples;
  /// These are empty unless asked for.
  Grid<Rgba> colors;
  Grid<uint16_t> fine_heights;
};

/// Learns all there is to know of a heightmap in one parallel pass over its bands.
HeightmapScan scan_heightmap(RowSource& picture, const ScanRequest& request, Workers& workers);

}  // namespace scanloom
