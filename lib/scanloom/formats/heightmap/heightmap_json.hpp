#pragma once

// The three JSON files of block maps:
//   a heightmap     { "crc", "hash", "width", "height", "height-scale", "start": [x, y],
//               "camera": { "at": [x, y, z], "fov", "aspect" }, "cubes": [[x, y], ...], "preview" }
//   a record  { "crc", "hash", "width", "height", "seconds": number or null }
//   a catalog's settings  { "sort": "name" or "size" }

#include <optional>

#include "scanloom/base/json.hpp"
#include "scanloom/model/heightmap/heightmap.hpp"

namespace scanloom {

struct HeightmapDescription {
  HeightmapIdentity identity;
  HeightmapViewing viewing = {};
  Vector3 camera = {};
  std::vector<Point> cubes = {};
  /// Relative to the file. The record has the same path, ending in `.json`.
  std::string preview = {};

  bool operator==(const HeightmapDescription&) const = default;
};

struct HeightmapRecord {
  HeightmapIdentity identity;
  /// The best time.
  std::optional<double> seconds = {};

  bool operator==(const HeightmapRecord&) const = default;
};

enum class CatalogOrder { name, size };
/// In the enumerators' order.
std::vector<std::string_view> catalog_order_names();

constexpr double least_record_seconds = 1e-6;
constexpr double most_record_seconds = 1e9;

/// Whether a document is meant as a heightmap, sound or not.
bool is_heightmap_description(const Json& document);
HeightmapDescription decode_heightmap_description(const Json& document);
Json encode_heightmap_description(const HeightmapDescription& heightmap);

HeightmapRecord decode_heightmap_record(const Json& document);
Json encode_heightmap_record(const HeightmapRecord& record);

CatalogOrder decode_catalog_settings(const Json& document);
Json encode_catalog_settings(CatalogOrder order);

}  // namespace scanloom
