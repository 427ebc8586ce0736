#pragma once

#include "scanloom/base/json.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/model/console/console_art.hpp"

namespace scanloom {

/// What a console shows of the binary files that `document`, read from `path`, names.
Sprite load_console_art(Loader& loader, const std::string& path, const Json& document);

/// The entries of a file that fixes sub-palettes: any palette, the `.bin` that `tiles` wrote, or a picture of
/// square swatches, in which a colour may come again.
Palette load_sub_palette_colors(Loader& loader, const std::string& path, const ConsoleTarget& target,
                                int pal_bits);

/// The NES's 64 colours, from any palette or from an emulator's `.pal` that goes on with their emphasised
/// forms.
std::vector<Rgba> load_nes_table(Loader& loader, const std::string& path);

}  // namespace scanloom
