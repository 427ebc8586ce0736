#include "scanloom/commands/heightmap/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/render/labels/catalog_sheet.hpp"

namespace scanloom {
namespace {

std::string catalog_size_text(const CatalogEntry& entry) {
  return fmt::format("{}x{}", entry.identity.size.w, entry.identity.size.h);
}

std::string catalog_time_text(const CatalogEntry& entry) {
  return entry.seconds ? fmt::format("{} s", *entry.seconds) : "-";
}

Card catalog_card(Loader& loader, const CatalogEntry& entry) {
  std::string remark = entry.seconds ? "best " + catalog_time_text(entry) : "";
  if (!entry.same_as.empty()) remark = "same as " + entry.same_as;
  return {load_image(loader, entry.preview_path),
          {entry.name, catalog_size_text(entry) + "  " + crc_text(entry.identity.crc), remark}};
}

}  // namespace

std::string CatalogEntry::record_path() const {
  return without_extension(preview_path) + ".json";
}

std::optional<CatalogEntry> load_catalog_entry(Files& files, const Input& file, const std::string& previews) {
  if (file_extension(file.path) != ".json") return std::nullopt;
  // Other tools' JSON may lie here too and need not even parse. With its heights beside it, it has to be a
  // map.
  const Bytes bytes = files.read(file.path);
  const bool mentions_cubes = as_text(bytes).find("\"cubes\"") != std::string_view::npos;
  const bool has_heights = files.is_file(without_extension(file.path) + ".height.png");
  if (!mentions_cubes && !has_heights) return std::nullopt;
  const Json document = Json::parse(bytes);
  if (!is_map_description(document) && !has_heights) return std::nullopt;

  const MapDescription map = read_map_description(document);
  const std::string preview = files.resolve(file.path, map.preview);
  return CatalogEntry{without_extension(file.name), map.identity,
                      previews.empty() ? preview : join_path(previews, file_name(preview))};
}

void arrange_catalog(std::vector<CatalogEntry>& entries, CatalogOrder order) {
  std::ranges::stable_sort(entries, natural_less, &CatalogEntry::name);
  if (order == CatalogOrder::size) {
    std::ranges::stable_sort(entries, {},
                             [](const CatalogEntry& entry) { return entry.identity.size.area(); });
  }
  std::map<std::string_view, std::string_view> first_with_hash;
  for (CatalogEntry& entry : entries) {
    const auto [first, is_first] = first_with_hash.emplace(entry.identity.hash, entry.name);
    entry.same_as = is_first ? "" : first->second;
  }
}

std::string catalog_table(const std::vector<CatalogEntry>& entries) {
  size_t name_width = 4;
  for (const CatalogEntry& entry : entries) name_width = std::max(name_width, entry.name.size());
  constexpr std::string_view line = "{:<{}}  {:>9}  {:<8}  {:>10}{}\n";
  std::string table = fmt::format(line, "name", name_width, "size", "crc", "record", "");
  for (const CatalogEntry& entry : entries) {
    table +=
        fmt::format(line, entry.name, name_width, catalog_size_text(entry), crc_text(entry.identity.crc),
                    catalog_time_text(entry), entry.same_as.empty() ? "" : "  duplicate of " + entry.same_as);
  }
  return table;
}

Json catalog_json(const std::vector<CatalogEntry>& entries) {
  Json maps = Json::array();
  std::map<std::string_view, std::vector<std::string>> names_by_first;
  for (const CatalogEntry& entry : entries) {
    maps.push(Json::object({{"name", entry.name},
                            {"crc", crc_text(entry.identity.crc)},
                            {"width", entry.identity.size.w},
                            {"height", entry.identity.size.h},
                            {"record", entry.seconds ? Json(*entry.seconds) : Json()}}));
    names_by_first[entry.same_as.empty() ? entry.name : entry.same_as].push_back(entry.name);
  }
  Json duplicates = Json::array();
  for (const CatalogEntry& entry : entries) {
    const std::vector<std::string>& names = names_by_first[entry.name];
    if (names.size() > 1) duplicates.push(Json::array_of(names));
  }
  return Json::object({{"maps", std::move(maps)}, {"duplicates", std::move(duplicates)}});
}

void save_catalog_sheet(Loader& loader, const std::string& path, const std::vector<CatalogEntry>& entries,
                        Compression compression) {
  const Size grid = card_grid(static_cast<int>(entries.size()));
  const auto sink = png_sink(loader.files, path, {{grid.w * card_size.w, grid.h * card_size.h}}, compression);
  for (int y = 0; y < grid.h; ++y) {
    const size_t first = static_cast<size_t>(y) * grid.w;
    std::vector<Card> cards(std::min<size_t>(grid.w, entries.size() - first));
    loader.workers.for_each(cards.size(),
                            [&](size_t x) { cards[x] = catalog_card(loader, entries[first + x]); });
    const Image row = draw_card_row(cards, grid.w);
    loader.workers.for_each(card_row_bands, [&](size_t index) {
      const int band = static_cast<int>(index);
      sink->write_band(y * card_row_bands + band, crop(row, band_area(row.size(), band)));
    });
  }
  sink->finish();
}

}  // namespace scanloom
