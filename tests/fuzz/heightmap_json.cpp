#include "scanloom/formats/heightmap/heightmap_json.hpp"

namespace scanloom {

void fuzz_heightmap_json(ByteView bytes) {
  const Json document = Json::parse(bytes);
  if (is_map_description(document)) {
    write_map_description(read_map_description(document));
  } else if (document.find("sort") != nullptr) {
    write_catalog_settings(read_catalog_settings(document));
  } else {
    write_map_record(read_map_record(document));
  }
}

}  // namespace scanloom
