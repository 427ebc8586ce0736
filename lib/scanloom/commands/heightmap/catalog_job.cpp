#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/heightmap/records.hpp"
#include "scanloom/formats/heightmap/heightmap_json.hpp"
#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/render/labels/catalog_sheet.hpp"

namespace scanloom {
namespace {

struct CatalogEntry {
  /// The path under the heightmaps' folder, without the extension.
  std::string name;
  HeightmapIdentity identity;
  std::string preview_path;
  std::optional<double> seconds = {};
  /// The first entry in the list with the same picture; empty for that entry itself.
  std::string same_as = {};

  [[nodiscard]] std::string record_path() const;
};

std::string size_text(const CatalogEntry& entry) {
  return fmt::format("{}x{}", entry.identity.size.w, entry.identity.size.h);
}

std::string catalog_time_text(const CatalogEntry& entry) {
  return entry.seconds ? fmt::format("{} s", *entry.seconds) : "-";
}

Card catalog_card(Loader& loader, const CatalogEntry& entry) {
  std::string remark = entry.seconds ? "best " + catalog_time_text(entry) : "";
  if (!entry.same_as.empty()) remark = "same as " + entry.same_as;
  return {load_image(loader, entry.preview_path),
          {entry.name, size_text(entry) + "  " + crc_text(entry.identity.crc), remark}};
}

std::string CatalogEntry::record_path() const {
  return without_extension(preview_path) + ".json";
}

/// The heightmap that a file of a heightmaps folder describes, without its time, or nothing for any other
/// file. Its preview is in `previews`, or when that is empty where the heightmap says.
std::optional<CatalogEntry> load_catalog_entry(Files& files, const Input& file, const std::string& previews) {
  if (file_extension(file.path) != ".json") return std::nullopt;
  // Other tools' JSON may lie here too and need not even parse. With its heights beside it, it has to be a
  // heightmap.
  const Bytes bytes = files.read(file.path);
  const bool mentions_cubes = as_text(bytes).find("\"cubes\"") != std::string_view::npos;
  const bool has_heights = files.is_file(without_extension(file.path) + ".height.png");
  if (!mentions_cubes && !has_heights) return std::nullopt;
  const Json document = Json::parse(bytes);
  if (!is_heightmap_description(document) && !has_heights) return std::nullopt;

  const HeightmapDescription heightmap = decode_heightmap_description(document);
  const std::string preview = files.resolve(file.path, heightmap.preview);
  return CatalogEntry{without_extension(file.name), heightmap.identity,
                      previews.empty() ? preview : join_path(previews, file_name(preview))};
}

/// Sorts, with ties by name, and sets each `same_as`.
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

/// A heading, then a line for each entry.
std::string catalog_table(const std::vector<CatalogEntry>& entries) {
  size_t name_width = 4;
  for (const CatalogEntry& entry : entries) name_width = std::max(name_width, entry.name.size());
  constexpr std::string_view line = "{:<{}}  {:>9}  {:<8}  {:>10}{}\n";
  std::string table = fmt::format(line, "name", name_width, "size", "crc", "record", "");
  for (const CatalogEntry& entry : entries) {
    table +=
        fmt::format(line, entry.name, name_width, size_text(entry), crc_text(entry.identity.crc),
                    catalog_time_text(entry), entry.same_as.empty() ? "" : "  duplicate of " + entry.same_as);
  }
  return table;
}

/// The `maps` and `duplicates` of the `--json` document.
Json catalog_json(const std::vector<CatalogEntry>& entries) {
  Json heightmaps = Json::array();
  std::map<std::string_view, std::vector<std::string>> names_by_first;
  for (const CatalogEntry& entry : entries) {
    heightmaps.push(Json::object({{"name", entry.name},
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
  return Json::object({{"maps", std::move(heightmaps)}, {"duplicates", std::move(duplicates)}});
}

/// Every preview with its name, size and time. There is at least one entry.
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

/// What a folder holds: the heightmaps that could be read, and what is wrong with the others.
struct CatalogContents {
  std::vector<CatalogEntry> entries;
  std::vector<Error> faults;
};

CatalogContents read_catalog_contents(Files& files, const std::string& folder, const std::string& previews) {
  CatalogContents contents;
  for (const Input& file : files.list(folder)) {
    try {
      if (std::optional<CatalogEntry> entry = load_catalog_entry(files, file, previews)) {
        entry->seconds = load_best_time(files, entry->record_path(), entry->identity);
        contents.entries.push_back(std::move(*entry));
      }
    } catch (const Error& error) {
      contents.faults.push_back(error.in(file.path));
    }
  }
  return contents;
}

const CatalogEntry& catalog_entry_named(const std::vector<CatalogEntry>& entries, const std::string& name) {
  const auto found = std::ranges::find(entries, name, &CatalogEntry::name);
  if (found != entries.end()) return *found;
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const CatalogEntry& entry : entries) names.push_back(entry.name);
  constexpr size_t most_suggested = 30;
  throw Error(fmt::format("no map is named \"{}\"", name))
      .hint(!names.empty() && names.size() <= most_suggested ? suggest(name, names)
                                                             : "list the names by running without --record");
}

class CatalogJob : public Job {
 public:
  void declare(Options& options) override {
    options.input_path("previews", "DIR", previews_,
                       "Where previews and records are (default: where each map says)");
    options.choice("sort", order_, catalog_order_names(),
                   "List in this order, now and from now on (at first: name)");
    options.text("record", "NAME", record_, "The map that --seconds is a time for");
    options.number("seconds", seconds_, least_record_seconds, most_record_seconds,
                   "A time, which is kept if it is the map's best");
    options.output_path("sheet", "FILE.png", sheet_, "Draw every preview with its name");
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    check_options(context.files);
    CatalogContents contents = read_catalog_contents(context.files, folder(), previews_);
    entries_ = std::move(contents.entries);
    Plan listing{fault_items(contents.faults)};
    listing.items.push_back({folder(), [this](Context& item) { list(item); }});
    return listing;
  }

 private:
  [[nodiscard]] const std::string& folder() const { return inputs[0]; }

  void check_options(Files& files) const {
    if (record_.has_value() != seconds_.has_value()) {
      throw Error::usage("--record NAME and --seconds S go together");
    }
    if (!sheet_.empty() && file_extension(sheet_) != ".png") {
      throw Error::usage(fmt::format("--sheet {} must end in .png", sheet_));
    }
    if (!files.is_folder(folder())) {
      throw Error(files.is_file(folder()) ? "this is a file, not a folder" : "no such folder")
          .in(folder())
          .hint("give the folder that heightmap wrote to");
    }
  }

  void list(Context& context) {
    if (record_) submit(context.files);
    arrange_catalog(entries_, settle_order(context.files));
    context.report.text = catalog_table(entries_);
    context.report.json = catalog_json(entries_);
    if (sheet_.empty()) return;
    if (entries_.empty()) throw Error("there is no map to draw").hint("make some with heightmap");
    save_catalog_sheet(context.loader, sheet_, entries_, compression_);
  }

  void submit(Files& files) {
    const CatalogEntry& played = catalog_entry_named(entries_, *record_);
    const std::string path = played.record_path();
    const double best = submit_time(files, path, played.identity, *seconds_);
    for (CatalogEntry& entry : entries_) {
      if (entry.record_path() == path) entry.seconds = best;
    }
  }

  CatalogOrder settle_order(Files& files) const {
    const std::string previews =
        entries_.empty() ? previews_folder(folder(), previews_) : parent_folder(entries_[0].preview_path);
    if (!order_) return load_catalog_order(files, previews);
    save_catalog_order(files, previews, *order_);
    return *order_;
  }

  std::string previews_;
  std::optional<CatalogOrder> order_;
  std::optional<std::string> record_;
  std::optional<double> seconds_;
  std::string sheet_;
  Compression compression_ = Compression::fast;
  std::vector<CatalogEntry> entries_;
};

}  // namespace

Command catalog_command() {
  return {.name = "catalog",
          .summary = "List block maps with their duplicates and best times, and record a time",
          .example =
              "scanloom catalog maps --sort size --sheet maps.png\n"
              "scanloom catalog maps --record island --seconds 41.5",
          .inputs_name = "DIR",
          .inputs_help = "A folder that heightmap wrote to",
          .input_count = Command::Count::one,
          .output_help = "",
          .output_count = Command::Count::none,
          .make = [] { return std::make_unique<CatalogJob>(); }};
}

}  // namespace scanloom
