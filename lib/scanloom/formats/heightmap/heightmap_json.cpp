#include "scanloom/formats/heightmap/heightmap_json.hpp"

#include <fmt/format.h>

#include <limits>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

const std::string& read_hex_digits(const JsonField& field, size_t count) {
  const std::string& digits = field.text();
  if (digits.size() != count || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw field.expected(fmt::format("{} lower-case hex digits", count));
  }
  return digits;
}

HeightmapIdentity decode_heightmap_identity(const JsonField& root) {
  return {{root["width"].integer(1, limits::image_side), root["height"].integer(1, limits::image_side)},
          static_cast<uint32_t>(std::stoul(read_hex_digits(root["crc"], 8), nullptr, 16)),
          read_hex_digits(root["hash"], 32)};
}

Json encode_heightmap_identity(const HeightmapIdentity& identity) {
  return Json::object({{"version", 1},
                       {"crc", crc_text(identity.crc)},
                       {"hash", identity.hash},
                       {"width", identity.size.w},
                       {"height", identity.size.h}});
}

double read_heightmap_measure(const JsonField& field) {
  return field.number(0, std::numeric_limits<float>::max());
}

}  // namespace

std::vector<std::string_view> catalog_order_names() {
  return {"name", "size"};
}

bool is_heightmap_description(const Json& document) {
  return document.find("crc") != nullptr && document.find("cubes") != nullptr;
}

HeightmapDescription decode_heightmap_description(const Json& document) {
  const JsonField root(document);
  root.allow_document_keys(
      {"crc", "hash", "width", "height", "height-scale", "start", "camera", "cubes", "preview"});
  const JsonField camera = root["camera"];
  camera.allow_keys({"at", "fov", "aspect"});
  const std::vector<JsonField> at = camera["at"].items(3);

  HeightmapDescription heightmap{decode_heightmap_identity(root)};
  heightmap.viewing = {read_heightmap_measure(root["height-scale"]), read_heightmap_measure(camera["fov"]),
                       read_heightmap_measure(camera["aspect"])};
  heightmap.camera = {read_heightmap_measure(at[0]), read_heightmap_measure(at[1]),
                      read_heightmap_measure(at[2])};
  for (const JsonField& cube : root["cubes"].items()) heightmap.cubes.push_back(read_point(cube));
  heightmap.preview = root["preview"].text();
  return heightmap;
}

Json encode_heightmap_description(const HeightmapDescription& heightmap) {
  Json cubes = Json::array();
  for (const Point cube : heightmap.cubes) cubes.push(to_json(cube));
  Json document = encode_heightmap_identity(heightmap.identity);
  document.add("height-scale", heightmap.viewing.height_scale);
  document.add("start", to_json(start_cell(heightmap.identity.size)));
  document.add(
      "camera",
      Json::object({{"at", Json::array({heightmap.camera.x, heightmap.camera.y, heightmap.camera.z})},
                    {"fov", heightmap.viewing.fov},
                    {"aspect", heightmap.viewing.aspect}}));
  document.add("cubes", std::move(cubes));
  document.add("preview", heightmap.preview);
  return document;
}

HeightmapRecord decode_heightmap_record(const Json& document) {
  const JsonField root(document);
  root.allow_document_keys({"crc", "hash", "width", "height", "seconds"});
  HeightmapRecord record{decode_heightmap_identity(root)};
  if (const auto seconds = root.find("seconds"); seconds && !seconds->value().is_null()) {
    record.seconds = seconds->number(least_record_seconds, most_record_seconds);
  }
  return record;
}

Json encode_heightmap_record(const HeightmapRecord& record) {
  Json document = encode_heightmap_identity(record.identity);
  document.add("seconds", record.seconds ? Json(*record.seconds) : Json());
  return document;
}

CatalogOrder decode_catalog_settings(const Json& document) {
  const JsonField root(document);
  root.allow_document_keys({"sort"});
  return static_cast<CatalogOrder>(root["sort"].choice(catalog_order_names()));
}

Json encode_catalog_settings(CatalogOrder order) {
  return Json::object({{"version", 1}, {"sort", catalog_order_names().at(static_cast<size_t>(order))}});
}

}  // namespace scanloom
