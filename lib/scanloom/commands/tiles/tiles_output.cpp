#include "scanloom/commands/tiles/tiles_output.hpp"

#include <map>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/formats/console/console_bytes.hpp"
#include "scanloom/formats/console/console_json.hpp"
#include "scanloom/formats/image/c_header.hpp"
#include "scanloom/formats/source_code.hpp"
#include "scanloom/jobs/batch.hpp"

namespace scanloom {
namespace {

/// Writes binary files, and keeps them as arrays for the source file of the same name.
class ConsoleFiles {
 public:
  ConsoleFiles(Files& files, std::string folder) : files_(files), folder_(std::move(folder)) {}

  /// Returns the path.
  std::string add(const std::string& name, const std::string& kind, const Bytes& bytes) {
    std::string path = join_path(folder_, name + "." + kind + ".bin");
    files_.write(path, bytes);
    add_array(name, kind, 1, {bytes.begin(), bytes.end()});
    return path;
  }
  void add_array(const std::string& name, const std::string& kind, int element_bytes,
                 std::vector<uint32_t> values) {
    sources_[name].arrays.push_back({c_identifier(name) + "_" + kind, element_bytes, std::move(values)});
  }
  void add_number(const std::string& name, const std::string& kind, int64_t value) {
    sources_[name].numbers.push_back({c_identifier(name) + "_" + kind, value});
  }

  void write_sources(const ConsoleSystem& system, const TilesOptions& options,
                     const std::string& input) const {
    if (!options.writes_source()) return;
    const Assembler assembler = options.assembler.value_or(system.assembler);
    for (const auto& [name, data] : sources_) {
      const auto write = [&, base = join_path(folder_, name)](const char* extension,
                                                              const std::string& text) {
        write_unless_foreign(files_, base + extension, text, input, source_mark);
      };
      write(".h", encode_c_declarations(data, c_identifier(name)));
      if (options.format == TilesOptions::Format::c) {
        write(".c", encode_c_definitions(data));
      } else {
        write(assembler == Assembler::rgbds ? ".asm" : ".s",
              encode_assembly(data, assembler, system.big_endian));
      }
    }
  }

 private:
  Files& files_;
  std::string folder_;
  std::map<std::string, SourceData> sources_;
};

void add_animation_arrays(ConsoleFiles& out, const NamedBank::Art& named, const std::vector<int>& offsets) {
  out.add_number(named.name, "frame_count", std::ssize(offsets));
  out.add_array(named.name, "frame_offsets", offsets.back() > 0xFFFF ? 4 : 2,
                {offsets.begin(), offsets.end()});
  std::vector<uint32_t> durations;
  for (const Metasprite& frame : named.art.frames) durations.push_back(frame.duration);
  out.add_array(named.name, "frame_durations", std::ranges::max(durations) > 0xFFFF ? 4 : 2, durations);
  std::set<std::string> taken;
  for (const Tag& tag : named.art.tags) {
    // An array's name also comes with `_length` and `_end` after it.
    std::string kind = "anim_" + c_identifier("a" + tag.name).substr(1);
    while (taken.contains(kind) || taken.contains(kind + "_length") || taken.contains(kind + "_end"))
      kind += "2";
    taken.insert({kind, kind + "_length", kind + "_end"});
    out.add_array(named.name, kind, 2, {tag.frames.begin(), tag.frames.end()});
  }
}

}  // namespace

void save_console_files(Files& files, const std::string& folder, const NamedBank& named,
                        const ConsoleTarget& target, const TilesOptions& options) {
  ConsoleFiles out(files, folder);
  const TileBank& bank = named.bank;
  const std::string tiles_path = out.add(named.name, "tiles", encode_console_tiles(target, bank.tiles));
  const std::string palettes_path = out.add(named.name, "pal", encode_sub_palettes(target, bank.palettes));
  out.add_number(named.name, "tile_count", bank.tile_count(target));
  out.add_number(named.name, "palette_count", std::ssize(bank.palettes));
  for (const NamedBank::Art& one : named.arts) {
    const std::string path = join_path(folder, one.name + ".json");
    ConsoleDocument document{target, bank.transparent, files.reference(path, tiles_path),
                             files.reference(path, palettes_path)};
    std::vector<int> offsets;
    if (target.sprite) {
      const Bytes pieces =
          in_file(one.input, [&] { return encode_metasprites(target, one.art.frames, offsets); });
      document.sprites_file = file_name(out.add(one.name, "sprites", pieces));
      document.frames = one.art.frames;
      document.tags = one.art.tags;
      add_animation_arrays(out, one, offsets);
    } else {
      const ConsoleMapFiles map = encode_console_map(target, one.art.cells);
      document.map_file = file_name(out.add(one.name, "map", map.map));
      if (!map.attributes.empty())
        document.attributes_file = file_name(out.add(one.name, "attr", map.attributes));
      document.cells = one.art.cells.size();
      out.add_number(one.name, "columns", document.cells.w);
      out.add_number(one.name, "rows", document.cells.h);
    }
    write_unless_foreign(files, path, encode_console_document(document, bank, offsets).dump(), one.input,
                         R"("tile_base")");
  }
  out.write_sources(*target.system, options, named.arts.front().input);
}

}  // namespace scanloom
