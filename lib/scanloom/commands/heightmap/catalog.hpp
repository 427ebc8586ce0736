#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scanloom/formats/compression.hpp"
#include "scanloom/formats/heightmap/heightmap_json.hpp"
#include "scanloom/load/loader.hpp"

namespace scanloom {

struct CatalogEntry {
  /// The path under the maps' folder, without the extension.
  std::string name;
  MapIdentity identity;
  std::string preview_path;
  std::optional<double> seconds = {};
  /// The first entry in the list with the same picture; empty for that entry itself.
  std::string same_as = {};

  [[nodiscard]] std::string record_path() const;
};

/// The map that a file of a maps folder describes, without its time, or nothing for any other file.
/// Its preview is in `previews`, or when that is empty where the map says.
std::optional<CatalogEntry> load_catalog_entry(Files& files, const Input& file, const std::string& previews);

/// Sorts, with ties by name, and sets each `same_as`.
void arrange_catalog(std::vector<CatalogEntry>& entries, CatalogOrder order);

/// A heading, then a line for each entry.
std::string catalog_table(const std::vector<CatalogEntry>& entries);
/// The `maps` and `duplicates` of the `--json` document.
Json catalog_json(const std::vector<CatalogEntry>& entries);
/// Every preview with its name, size and time. There is at least one entry.
void save_catalog_sheet(Loader& loader, const std::string& path, const std::vector<CatalogEntry>& entries,
                        Compression compression);

}  // namespace scanloom
