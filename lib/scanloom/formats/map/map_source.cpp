#include "scanloom/formats/map/map_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "scanloom/base/text.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/formats/source_code.hpp"
#include "scanloom/model/map/map_geometry.hpp"

namespace scanloom {
namespace {

constexpr std::string_view map_source_types = R"(
#ifndef SCANLOOM_MAP_TYPES
#define SCANLOOM_MAP_TYPES
#if defined(__CC65__) || defined(SCANLOOM_NO_FLOAT)
typedef int32_t scanloom_real;
#define SCANLOOM_REAL(exact, whole) whole
#else
typedef float scanloom_real;
#define SCANLOOM_REAL(exact, whole) exact
#endif

enum { SCANLOOM_STRING, SCANLOOM_INT, SCANLOOM_FLOAT, SCANLOOM_BOOL, SCANLOOM_COLOR, SCANLOOM_FILE, SCANLOOM_OBJECT,
       SCANLOOM_CLASS, SCANLOOM_LIST };
enum { SCANLOOM_BOX, SCANLOOM_POINT, SCANLOOM_ELLIPSE, SCANLOOM_CAPSULE, SCANLOOM_POLYGON, SCANLOOM_POLYLINE,
       SCANLOOM_TEXT };

typedef struct scanloom_property {
  const char *name;
  uint8_t kind;
  int32_t integer;
  scanloom_real real;
  const char *text;
  const struct scanloom_property *members;
  uint32_t member_count;
} scanloom_property;

typedef struct scanloom_object {
  int32_t id;
  const char *name;
  const char *type;
  uint8_t shape;
  uint8_t visible;
  uint32_t gid;
  scanloom_real x, y, width, height, rotation;
  const scanloom_real *points;
  uint32_t point_count;
  const char *text;
  const scanloom_property *properties;
  uint32_t property_count;
} scanloom_object;

typedef struct scanloom_tile {
  uint32_t gid;
  const char *type;
  const scanloom_property *properties;
  uint32_t property_count;
  const scanloom_object *shapes;
  uint32_t shape_count;
} scanloom_tile;
#endif
)";

/// Octal escapes end by themselves, and an escaped `?` starts no trigraph.
std::string c_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    if (c == '"' || c == '\\' || c == '?') quoted += '\\';
    quoted += c < ' ' || c > '~' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  return quoted + "\"";
}

int64_t c_whole(double value) {
  return std::llround(std::clamp<double>(value, -INT32_MAX, INT32_MAX));
}

std::string c_real(double value) {
  constexpr double exact_in_a_float = 1 << 24;
  if (value == std::floor(value) && std::abs(value) <= exact_in_a_float)
    return std::to_string(c_whole(value));
  constexpr double most = 3e38;
  return fmt::format("SCANLOOM_REAL({:#.9g}f, {})", static_cast<float>(std::clamp(value, -most, most)),
                     c_whole(value));
}

std::string words_of_text_object(const MapObject& object) {
  for (const Json::Member& extra : object.details ? object.details->extras : Extras{}) {
    const Json* const words = extra.key == "text" ? extra.value.find("text") : nullptr;
    if (words != nullptr && words->get_if<std::string>() != nullptr) return *words->get_if<std::string>();
  }
  return "";
}

class MapSource {
 public:
  explicit MapSource(std::string_view name) : prefix_(c_identifier(name)) {
    for (const char* own : {"columns", "rows", "tile_width", "tile_height", "x", "y", "tiles", "tile_count",
                            "properties", "property_count"})
      taken_.insert(prefix_ + "_" + own);
  }

  /// The start of a layer's or a tileset's identifiers, none of which is taken.
  std::string claim(const std::string& name) {
    const std::vector<std::string> endings{"",       "_length",     "_columns",        "_rows",
                                           "_x",     "_y",          "_tile_width",     "_tile_height",
                                           "_count", "_properties", "_property_count", "_first_gid"};
    const std::string wanted = c_identifier(prefix_ + "_" + name);
    std::string start = wanted;
    for (int number = 2;
         std::ranges::any_of(endings, [&](const std::string& end) { return taken_.contains(start + end); });
         ++number)
      start = fmt::format("{}_{}", wanted, number);
    for (const std::string& end : endings) taken_.insert(start + end);
    return start;
  }

  void add_map(const PlacedMap& placed) {
    const TileMap& map = placed.map;
    add_place(prefix_, Rect::at(placed.at, map.size), map.projection.tile);
    add_properties(prefix_, map.properties);
    std::vector<std::string> tiles;
    for (const MapTileset& listed : map.tilesets) {
      header_.numbers.push_back({claim(listed.tileset.name + "_tileset") + "_first_gid", listed.first_gid});
      for (const Tile& tile : listed.tileset.tiles) {
        const std::vector<std::string> shapes =
            tile.collision.empty() ? std::vector<std::string>{} : object_rows(tile.collision.front(), {});
        if (tile.type.empty() && tile.properties.empty() && shapes.empty()) continue;
        tiles.push_back(fmt::format("{{{}u, {}, {}, {}}}", listed.first_gid + tile.id, c_string(tile.type),
                                    inner("scanloom_property", property_rows(tile.properties)),
                                    inner("scanloom_object", shapes)));
      }
    }
    add_table("scanloom_tile", prefix_ + "_tiles", prefix_ + "_tile_count", tiles);
    for (const ResolvedLayer& flat : resolved_layers(map)) {
      if (flat.layer->kind != LayerKind::objects) continue;
      const std::string name = claim(flat.layer->name);
      add_table("scanloom_object", name, name + "_count",
                object_rows(*flat.layer, pixel_to_object(map.projection, flat.offset) -
                                             pixel_to_object(map.projection, {})));
      add_properties(name, flat.layer->properties);
    }
  }

  /// Returns the array's own source file.
  std::string add_array(const CellArray& array, int cell_bits) {
    const std::string name = claim(array.name);
    add_place(name, Rect::at(array.first, array.cells.size()), array.tile);
    add_properties(name, array.layer->properties);
    header_.arrays.push_back({name, cell_bits / 8, {array.cells.cells().begin(), array.cells.cells().end()}});
    return encode_c_definitions({{}, {header_.arrays.back()}});
  }

  [[nodiscard]] std::string header() const { return encode_c_declarations(header_, prefix_); }
  [[nodiscard]] std::string definitions() const {
    return encode_c_definitions({}).append(map_source_types) + tables_;
  }

 private:
  void add_place(const std::string& name, Rect area, Size tile) {
    for (const auto& [end, value] : {std::pair{"_columns", area.w},
                                     {"_rows", area.h},
                                     {"_tile_width", tile.w},
                                     {"_tile_height", tile.h},
                                     {"_x", area.x},
                                     {"_y", area.y}})
      header_.numbers.push_back({name + end, value});
  }

  void add_properties(const std::string& name, const Properties& properties) {
    add_table("scanloom_property", name + "_properties", name + "_property_count", property_rows(properties));
  }

  /// C has no empty arrays, so an empty table is a null pointer.
  void add_table(std::string_view type, const std::string& name, const std::string& count,
                 const std::vector<std::string>& rows) {
    header_.numbers.push_back({count, std::ssize(rows)});
    const std::string declaration = rows.empty() ? fmt::format("const {} *const {}", type, name)
                                                 : fmt::format("const {} {}[{}]", type, name, rows.size());
    header_.declarations += fmt::format("extern {};\n", declaration);
    tables_ += fmt::format("\nSCANLOOM_DATA {} = {};\n", declaration,
                           rows.empty() ? "0" : "{\n  " + join(rows, ",\n  ") + "\n}");
  }

  /// Defines an array that only another points to, and returns the pointer and the count.
  std::string inner(std::string_view type, const std::vector<std::string>& rows, size_t per_item = 1) {
    if (rows.empty()) return "0, 0";
    const std::string name = fmt::format("scanloom_part_{}", ++parts_);
    tables_ += fmt::format("static const {} {}[] = {{{}}};\n", type, name, join(rows, ", "));
    return fmt::format("{}, {}", name, rows.size() / per_item);
  }

  std::vector<std::string> property_rows(const Properties& properties) {
    std::vector<std::string> rows;
    for (const Property& property : properties) {
      const std::vector<std::string_view> kinds{"string", "int",    "float", "bool", "color",
                                                "file",   "object", "class", "list"};
      const Json& value = property.value;
      const auto* const text = value.get_if<std::string>();
      const Properties members = members_of(property);
      const double number = value.get_if<double>() != nullptr ? *value.get_if<double>()
                            : value.get_if<int64_t>() != nullptr
                                ? static_cast<double>(*value.get_if<int64_t>())
                            : value.get_if<bool>() != nullptr && *value.get_if<bool>() ? 1
                                                                                       : 0;
      rows.push_back(
          fmt::format("{{{}, {}, {}, {}, {}, {}}}", c_string(property.name),
                      (std::ranges::find(kinds, type_of(property)) - kinds.begin()) % std::ssize(kinds),
                      c_whole(number), c_real(number), c_string(text != nullptr ? *text : value.dump_line()),
                      inner("scanloom_property", property_rows(members))));
    }
    return rows;
  }

  std::vector<std::string> object_rows(const Layer& layer, RealPoint offset) {
    std::vector<std::string> rows;
    for (const MapObject& object : layer.objects) {
      std::vector<std::string> points;
      for (const RealPoint point : object.details ? object.details->points : std::vector<RealPoint>{})
        points.insert(points.end(), {c_real(point.x), c_real(point.y)});
      const RealPoint at = object.at + offset;
      const RealPoint size = object.size.value_or(RealPoint{});
      const std::string outline = inner("scanloom_real", points, 2);
      rows.push_back(fmt::format("{{{}, {}, {}, {}, {:d}, {}u, {}, {}, {}, {}, {}, {}, {}, {}}}", object.id,
                                 c_string(object.name), c_string(object.type), static_cast<int>(object.shape),
                                 object.visible.value_or(true), object.gid, c_real(at.x), c_real(at.y),
                                 c_real(size.x), c_real(size.y), c_real(object.rotation.value_or(0)), outline,
                                 c_string(words_of_text_object(object)),
                                 inner("scanloom_property", property_rows(object.properties))));
    }
    return rows;
  }

  std::string prefix_;
  std::set<std::string> taken_;
  SourceData header_{.types = std::string(map_source_types)};
  std::string tables_;
  int parts_ = 0;
};

}  // namespace

std::vector<SourceFile> encode_map_source(const PlacedMap& placed, const std::vector<CellArray>& arrays,
                                          int cell_bits, const std::string& base, std::string_view name) {
  MapSource source(name);
  std::vector<SourceFile> files;
  files.reserve(arrays.size() + 2);
  for (const CellArray& array : arrays)
    files.push_back({fmt::format("{}.{}.c", base, array.name), source.add_array(array, cell_bits)});
  source.add_map(placed);
  files.push_back({base + ".c", source.definitions()});
  files.push_back({base + ".h", source.header()});
  return files;
}

}  // namespace scanloom
