#include "scanloom/formats/heightmap/heightmap_json.hpp"

namespace scanloom {

void fuzz_heightmap_json(ByteView bytes) {
  const Json document = Json::parse(bytes);
  if (is_heightmap_description(document)) {
    encode_heightmap_description(decode_heightmap_description(document));
  } else if (document.find("sort") != nullptr) {
    encode_catalog_settings(decode_catalog_settings(document));
  } else {
    encode_heightmap_record(decode_heightmap_record(document));
  }
}

}  // namespace scanloom
