#include "scanloom/commands/heightmap/records.hpp"

#include <fmt/format.h>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

HeightmapRecord parse_stored_record(const std::string& path, ByteView bytes) {
  try {
    return decode_heightmap_record(Json::parse(bytes));
  } catch (const Error& error) {
    throw error.in(path).hint("this record is left as it is: repair it, or delete it to start a new one");
  }
}

std::optional<double> own_best_time(const std::string& path, ByteView bytes,
                                    const HeightmapIdentity& identity) {
  const HeightmapRecord record = parse_stored_record(path, bytes);
  if (record.identity != identity) {
    throw Error("this is the record of another picture")
        .in(path)
        .hint("run heightmap again with these previews");
  }
  return record.seconds;
}

std::string catalog_settings_path(const std::string& folder) {
  return join_path(folder, ".catalog.json");
}

}  // namespace

std::string previews_folder(const std::string& maps_folder, const std::string& chosen) {
  return chosen.empty() ? join_path(maps_folder, "Previews") : chosen;
}

std::string claim_record(Files& files, const std::string& folder, const HeightmapIdentity& identity) {
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format("-{}", number);
    std::string path = join_path(folder, crc_text(identity.crc) + suffix + ".json");
    bool own = true;
    files.update(path, [&](const std::optional<Bytes>& stored) -> std::optional<Bytes> {
      if (!stored) return to_bytes(encode_heightmap_record({identity}).dump());
      own = parse_stored_record(path, *stored).identity == identity;
      return std::nullopt;
    });
    if (own) return path;
  }
}

std::optional<double> load_best_time(Files& files, const std::string& path,
                                     const HeightmapIdentity& identity) {
  return files.is_file(path) ? own_best_time(path, files.read(path), identity) : std::nullopt;
}

double submit_time(Files& files, const std::string& path, const HeightmapIdentity& identity, double seconds) {
  double best = seconds;
  files.update(path, [&](const std::optional<Bytes>& stored) -> std::optional<Bytes> {
    const std::optional<double> before = stored ? own_best_time(path, *stored, identity) : std::nullopt;
    if (!before || seconds < *before) return to_bytes(encode_heightmap_record({identity, seconds}).dump());
    best = *before;
    return std::nullopt;
  });
  return best;
}

CatalogOrder load_catalog_order(Files& files, const std::string& folder) {
  const std::string path = catalog_settings_path(folder);
  if (!files.is_file(path)) return CatalogOrder::name;
  try {
    return decode_catalog_settings(Json::parse(files.read(path)));
  } catch (const Error& error) {
    throw error.in(path).hint("choose an order again with --sort");
  }
}

void save_catalog_order(Files& files, const std::string& folder, CatalogOrder order) {
  const Bytes settings = to_bytes(encode_catalog_settings(order).dump());
  files.update(catalog_settings_path(folder), [&](const std::optional<Bytes>& stored) {
    return stored == settings ? std::nullopt : std::optional(settings);
  });
}

}  // namespace scanloom
