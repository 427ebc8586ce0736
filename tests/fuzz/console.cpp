#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/console/console_bytes.hpp"
#include "scanloom/formats/console/console_json.hpp"

namespace scanloom {

/// The JSON, and after a 0 byte the binary files, each after a byte that gives its length.
void fuzz_console(ByteView bytes) {
  const size_t end = std::min(as_text(bytes).find('\0'), bytes.size());
  ConsoleDocument read = decode_console_document(Json::parse(bytes.first(end)));
  ByteReader reader(bytes.subspan(end));
  reader.skip(1);
  const auto file = [&] {
    const ByteView content = reader.take(reader.u8());
    return Bytes(content.begin(), content.end());
  };
  const TileBank bank{decode_console_tiles(read.target, file()), decode_sub_palettes(read.target, file()),
                      read.transparent};
  ConsoleArt art{.frames = read.frames, .tags = read.tags};
  if (read.target.sprite) {
    decode_metasprites(read.target, file(), bank, art.frames);
  } else {
    art.cells = decode_console_map(read.target, {file(), file()}, read.cells, bank);
  }
  shown_on_console(read.target, bank, art);
}

}  // namespace scanloom
