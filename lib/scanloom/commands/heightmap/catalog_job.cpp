#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/compression_option.hpp"
#include "scanloom/commands/heightmap/catalog.hpp"
#include "scanloom/commands/heightmap/records.hpp"
#include "scanloom/jobs/fault_items.hpp"

namespace scanloom {
namespace {

/// What a folder holds: the maps that could be read, and what is wrong with the others.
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
      throw Error("no such folder").in(folder()).hint("give the folder that heightmap wrote to");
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
