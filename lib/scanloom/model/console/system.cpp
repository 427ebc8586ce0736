#include "scanloom/model/console/system.hpp"

namespace scanloom {
namespace {

using ConsoleAttributes = ConsoleSystem::Attributes;

constexpr ConsoleColors bgr555_colors{ConsoleColors::Kind::rgb, 5, 0, 5, 10, 2};

std::vector<ConsoleSystem> nintendo_8_bit_systems() {
  const std::vector<Size> sizes{{8, 8}, {8, 16}};
  return {{.name = "gb",
           .title = "Game Boy",
           .depths = {{2, TileLayout::planes_in_pairs, 1, 2, 256}},
           .colors = {ConsoleColors::Kind::shades},
           .shares_entry_0 = false,
           .tiles = 256,
           .entry = {0xFF},
           .attributes = ConsoleAttributes::none,
           .sprites = {.sizes = sizes,
                       .entry = {0xFF, 0x1000, 0x2000, 0x4000},
                       .most = 40,
                       .most_on_a_line = 10,
                       .aligned = true},
           .assembler = Assembler::sdas},
          {.name = "gbc",
           .title = "Game Boy Color",
           .depths = {{2, TileLayout::planes_in_pairs, 8, 8, 512}},
           .colors = bgr555_colors,
           .shares_entry_0 = false,
           .tiles = 512,
           .entry = {0x08FF, 0x0700, 0x2000, 0x4000},
           .attributes = ConsoleAttributes::by_cell,
           .sprites = {.sizes = sizes,
                       .entry = {0x08FF, 0x0700, 0x2000, 0x4000},
                       .most = 40,
                       .most_on_a_line = 10,
                       .aligned = true},
           .assembler = Assembler::sdas},
          {.name = "nes",
           .title = "NES",
           .depths = {{2, TileLayout::planes_apart, 4, 4, 256}},
           .colors = {ConsoleColors::Kind::table},
           .tiles = 256,
           .entry = {0xFF, 0x0300},
           .attributes = ConsoleAttributes::by_block,
           .screen_block = {32, 30},
           .sprites = {.sizes = sizes,
                       .entry = {0xFF, 0x0300, 0x4000, 0x8000},
                       .most = 64,
                       .most_on_a_line = 8,
                       .aligned = true}}};
}

std::vector<ConsoleSystem> nintendo_later_systems() {
  return {{.name = "snes",
           .title = "SNES",
           .depths = {{4, TileLayout::planes_in_pairs, 8, 8, 512},
                      {2, TileLayout::planes_in_pairs, 8},
                      {8, TileLayout::planes_in_pairs, 1}},
           .colors = bgr555_colors,
           .tiles = 1024,
           .entry = {0x03FF, 0x1C00, 0x4000, 0x8000},
           .sprites = {.sizes = {{8, 8}, {16, 16}, {32, 32}, {64, 64}},
                       .entry = {0x01FF, 0x0E00, 0x4000, 0x8000},
                       .most = 128,
                       .most_on_a_line = 32,
                       .sheet_columns = 16,
                       .aligned = true}},
          {.name = "gba",
           .title = "GBA",
           .depths = {{4, TileLayout::packed_left_low, 16, 16, 1024},
                      {8, TileLayout::packed_left_low, 1, 1, 512, 2}},
           .colors = bgr555_colors,
           .tiles = 1024,
           .entry = {0x03FF, 0xF000, 0x0400, 0x0800},
           .sprites = {.sizes = {{8, 8},
                                 {16, 16},
                                 {32, 32},
                                 {64, 64},
                                 {16, 8},
                                 {32, 8},
                                 {32, 16},
                                 {64, 32},
                                 {8, 16},
                                 {8, 32},
                                 {16, 32},
                                 {32, 64}},
                       .entry = {0x03FF, 0xF000, 0x1000'0000, 0x2000'0000},
                       .field_bytes = 2,
                       .most = 128,
                       .most_on_a_line = 128},
           .assembler = Assembler::gnu}};
}

std::vector<ConsoleSystem> sega_and_nec_systems() {
  std::vector<Size> up_to_4_tiles;
  for (int w = 8; w <= 32; w += 8) {
    for (int h = 8; h <= 32; h += 8) up_to_4_tiles.push_back({w, h});
  }
  // The map and the sprite table take the room of 64 tiles.
  const ConsoleSystem master_system{.name = "sms",
                                    .title = "Master System",
                                    .depths = {{4, TileLayout::planes_by_row, 2, 1, 256}},
                                    .colors = {ConsoleColors::Kind::rgb, 2, 0, 2, 4, 1},
                                    .shares_entry_0 = false,
                                    .tiles = 448,
                                    .entry = {0x01FF, 0x0800, 0x0200, 0x0400},
                                    .sprites = {.sizes = {{8, 8}, {8, 16}},
                                                .entry = {0xFF},
                                                .most = 64,
                                                .most_on_a_line = 8,
                                                .aligned = true},
                                    .assembler = Assembler::sdas};
  ConsoleSystem game_gear = master_system;
  game_gear.name = "gg";
  game_gear.title = "Game Gear";
  game_gear.colors = {ConsoleColors::Kind::rgb, 4, 0, 4, 8, 2};
  return {{.name = "md",
           .title = "Mega Drive",
           .depths = {{4, TileLayout::packed_left_high, 4, 4, 2048}},
           .colors = {ConsoleColors::Kind::rgb, 3, 1, 5, 9, 2},
           .tiles = 2048,
           .entry = {0x07FF, 0x6000, 0x0800, 0x1000},
           .big_endian = true,
           .sprites = {.sizes = up_to_4_tiles,
                       .entry = {0x07FF, 0x6000, 0x0800, 0x1000},
                       .field_bytes = 2,
                       .most = 80,
                       .most_on_a_line = 20,
                       .by_columns = true},
           .assembler = Assembler::gnu},
          master_system,
          game_gear,
          {.name = "pce",
           .title = "PC Engine",
           .depths = {{4, TileLayout::planes_in_pairs, 16, 16, 512, 2}},
           .colors = {ConsoleColors::Kind::rgb, 3, 3, 6, 0, 2},
           .tiles = 2048,
           .entry = {0x0FFF, 0xF000},
           .sprites = {.sizes = {{16, 16}, {16, 32}, {16, 64}, {32, 16}, {32, 32}, {32, 64}},
                       .entry = {0x07FF, 0x000F'0000, 0x0800'0000, 0x8000'0000},
                       .field_bytes = 2,
                       .most = 64,
                       .most_on_a_line = 16,
                       .sheet_columns = 2,
                       .aligned = true,
                       .wide_cells = true}}};
}

}  // namespace

const std::vector<ConsoleSystem>& console_systems() {
  static const std::vector<ConsoleSystem> systems = [] {
    std::vector<ConsoleSystem> all;
    for (const auto& group : {nintendo_8_bit_systems(), nintendo_later_systems(), sega_and_nec_systems()})
      all.insert(all.end(), group.begin(), group.end());
    return all;
  }();
  return systems;
}

std::vector<std::string_view> console_system_names() {
  std::vector<std::string_view> names;
  for (const ConsoleSystem& system : console_systems()) names.push_back(system.name);
  return names;
}

}  // namespace scanloom
