#pragma once

// The user's own data in a previews folder. It changes only through Files::update, so no build, kill or
// second process can lose it.

#include <optional>
#include <string>

#include "scanloom/formats/heightmap/heightmap_json.hpp"
#include "scanloom/workspace/files.hpp"

namespace scanloom {

/// `chosen`, or when that is empty the `Previews` at the top of `maps_folder`.
std::string previews_folder(const std::string& maps_folder, const std::string& chosen);

/// The path of a picture's record, made if need be: the first of `<crc>.json`, `<crc>-2.json`, ... that is
/// its own or free.
std::string claim_record(Files& files, const std::string& folder, const HeightmapIdentity& identity);

/// The best time in the record at `path`, if there is one. Another picture's record is an Error.
std::optional<double> load_best_time(Files& files, const std::string& path,
                                     const HeightmapIdentity& identity);
/// Keeps `seconds` if it beats the record at `path`, and returns the best time.
double submit_time(Files& files, const std::string& path, const HeightmapIdentity& identity, double seconds);

/// The order last saved in a previews folder, else by name.
CatalogOrder load_catalog_order(Files& files, const std::string& folder);
void save_catalog_order(Files& files, const std::string& folder, CatalogOrder order);

}  // namespace scanloom
