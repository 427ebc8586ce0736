#include "scanloom/load/ldtk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/load/references.hpp"
#include "scanloom/ops/ldtk/auto_rules.hpp"

namespace scanloom {
namespace {

LdtkProject decoded_ldtk_project(Loader& loader, const std::string& path, const Json& document) {
  Diagnostics warnings;
  LdtkProject project = in_file(path, [&] { return decode_ldtk_project(document, warnings); });
  loader.diagnostics.add_for_file(path, warnings);
  return project;
}

}  // namespace

LdtkSource::LdtkSource(Loader& loader, std::string path, Json document, ImageReadOptions reading)
    : loader_(loader),
      path_(std::move(path)),
      reading_(std::move(reading)),
      document_(std::move(document)),
      project_(decoded_ldtk_project(loader, path_, document_)),
      mapper_(project_, [this](std::string_view what,
                               const std::string& reference) { return picture(what, reference); }),
      records_(ldtk_level_records(document_)) {}

std::vector<size_t> LdtkSource::levels_named(const std::string& name) const {
  const std::vector<LdtkLevel>& levels = project_.levels;
  std::vector<std::string> names(levels.size());
  std::ranges::transform(levels, names.begin(), [](const LdtkLevel& level) { return level.full_name(); });
  std::vector<size_t> found;
  const auto find = [&](const auto& accepts) {
    for (size_t i = 0; i < levels.size(); ++i) {
      if (accepts(i)) found.push_back(i);
    }
    return !found.empty();
  };
  if (levels.empty()) throw Error("the project has no levels").in(path_);
  if (find([&](size_t i) { return name.empty() || names[i] == name; }) ||
      find([&](size_t i) { return equal_ignoring_case(levels[i].world, name); }))
    return found;
  if (!find([&](size_t i) {
        return equal_ignoring_case(names[i], name) || equal_ignoring_case(levels[i].name, name);
      }))
    throw Error(fmt::format("no level is named \"{}\"", name))
        .in(path_)
        .hint(suggest(name, {names.begin(), names.end()}));
  if (found.size() == 1) return found;
  throw Error(fmt::format("\"{}\" may be {} or {}", name, names[found[0]], names[found[1]]))
      .in(path_)
      .hint("give one of those");
}

Json& LdtkSource::record(size_t position) {
  const LdtkLevel& level = project_.levels[position];
  if (level.external_path.empty()) return *records_[position];
  if (!level_files_.contains(position)) {
    const std::string path = in_file(path_, [&] {
      return at_place(level_place(level), [&] {
        return existing_reference(loader_.files, "level's file", level.external_path, path_);
      });
    });
    level_files_[position] = {
        path, loader_.parse(path, [](const Bytes& bytes, Diagnostics&) { return Json::parse(bytes); })};
  }
  return level_files_[position].second;
}

LdtkLevel LdtkSource::level(size_t position) {
  const Json& content = record(position);
  return in_file(level_files_.contains(position) ? level_files_[position].first : path_,
                 [&] { return decode_ldtk_level(content, project_, project_.levels[position]); });
}

void LdtkSource::run_rules(LdtkLevel& level) {
  Diagnostics warnings;
  in_file(path_, [&] {
    run_ldtk_rules(
        project_, level, [&](const LdtkTileset& tileset) { return mapper_.opaque_tiles(tileset); }, warnings);
  });
  loader_.diagnostics.add_for_file(path_, warnings);
}

TileMap LdtkSource::map_of(LdtkLevel level, bool icons) {
  return in_file(path_, [&] { return mapper_.map_of(std::move(level), icons); });
}

ImageReference LdtkSource::picture(std::string_view what, const std::string& reference) {
  ImageReference image{.path = reference, .file = existing_reference(loader_.files, what, reference, path_)};
  try {
    image.pixels = loader_.once<Image>(
        image.file, [&] { return load_shared_image(loader_, image.file, reading_); }, "of LDtk");
  } catch (const Error& error) {
    throw Error(error.what());
  }
  image.size = image.pixels->size();
  return image;
}

void LdtkSource::store_tiles(size_t position, const LdtkLevel& level) {
  store_auto_tiles(record(position), level);
  records_[position]->set("pxWid", level.area.w);
  records_[position]->set("pxHei", level.area.h);
}

void LdtkSource::replace_levels(const LdtkLevel& level, const std::vector<NewEntity>& entities,
                                Diagnostics& warnings) {
  const auto has_file = [&](const std::string& file) {
    return loader_.files.is_file(loader_.files.resolve(path_, file));
  };
  replace_ldtk_levels(document_, project_, level, entities, has_file, warnings);
  records_.clear();
}

void LdtkSource::save(const std::string& path) {
  const PathChange rebase = rebasing(loader_.files, path_, path);
  UniqueNames names(UniqueNames::Of::files);
  for (size_t position = 0; position < records_.size(); ++position) {
    const std::string& old_path = project_.levels[position].external_path;
    if (old_path.empty()) continue;
    Json& content = record(position);
    const std::string reference =
        fmt::format("{}/{}.ldtkl", file_stem(path), names.take(file_stem(level_files_[position].first)));
    change_ldtk_paths(content, rebase);
    records_[position]->set("externalRelPath", reference);
    loader_.files.write(join_path(parent_folder(path), reference), as_bytes(content.dump()));
  }
  change_ldtk_paths(document_, rebase);
  loader_.files.write(path, as_bytes(document_.dump()));
}

}  // namespace scanloom
