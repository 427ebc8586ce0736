#pragma once

// `pcx2spr --save-palette`, in two rounds so that a build redoes only the files that changed. Round one
// converts each indexed input and notes which palette it has, or notes a truecolour input's colours. Round
// two checks that the palettes agree, adds those colours, converts the truecolour inputs and writes the
// palette.

#include "scanloom/commands/conversion.hpp"
#include "scanloom/formats/palette/palette_file.hpp"

namespace scanloom {

/// Outlives the items that it plans.
class SavedPaletteRounds {
 public:
  /// `key` stands for the palettes that `conversion` has loaded.
  SavedPaletteRounds(const Conversion& conversion, std::vector<Input> inputs, std::string output,
                     std::string palette_path, std::string key);

  [[nodiscard]] Plan first_round() const;

 private:
  struct Findings;

  [[nodiscard]] PaletteWriteOptions write_options() const;
  void convert_or_note(Context& context, const Input& input) const;
  [[nodiscard]] std::vector<Frame> load_again(Context& context, const std::string& path) const;
  [[nodiscard]] Palette palette_of(Context& context, const Note& note) const;
  [[nodiscard]] Error palettes_differ(Context& context, const Note& first, const Note& other) const;
  [[nodiscard]] Palette shared_palette(Context& context, const Findings& noted) const;
  [[nodiscard]] Item palette_item(const Palette& palette, const ColorHistogram& colors) const;
  [[nodiscard]] Plan second_round(Context& context, const std::vector<Note>& notes) const;

  const Conversion& conversion_;
  std::vector<Input> inputs_;
  std::string output_;
  std::string palette_path_;
  std::string key_;
};

}  // namespace scanloom
