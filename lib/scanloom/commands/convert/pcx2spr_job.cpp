#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/conversion.hpp"
#include "scanloom/commands/convert/spr_output.hpp"
#include "scanloom/formats/palette/palette_file.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/palettes.hpp"
#include "scanloom/ops/palette/six_bit_merge.hpp"

namespace scanloom {
namespace {

// `pcx2spr --save-palette`, in two rounds so that a build redoes only the files that changed. Round one
// converts each indexed input and notes which palette it has, or notes a truecolour input's colours. Round
// two checks that the palettes agree, adds those colours, converts the truecolour inputs and writes the
// palette.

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
  [[nodiscard]] InputFrames load_again(Context& context, const Input& input) const;
  [[nodiscard]] std::vector<Frame> frames_of(Context& context, const Note& note) const;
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

// A note is `<palette's identity> <highest index in use>` for an indexed input, and `rgb#rrggbb#rrggbb...`
// for a truecolour one.

bool is_truecolor_note(const Note& note) {
  return note.text.starts_with("rgb");
}

/// The 256 opaque entries that a `.pal` would hold, by which palettes are compared.
Palette padded_entries(Palette palette) {
  for (Rgba& color : palette.colors) color.a = 255;
  palette.colors.resize(256);
  palette.bits = 8;
  return palette;
}

std::string note_of_indexed(const std::vector<Frame>& frames) {
  uint8_t highest = 0;
  for (const Frame& frame : frames) {
    for (const uint8_t index : frame.image.bytes()) highest = std::max(highest, index);
  }
  return fmt::format("{} {}", palette_key(padded_entries(frames.front().image.palette())), highest);
}

std::string note_of_truecolor(const ColorHistogram& colors) {
  std::string note = "rgb";
  for (const ColorCount& entry : colors.colors()) note += color_text(entry.color);
  return note;
}

/// What round one found.
struct SavedPaletteRounds::Findings {
  const Note* first_indexed = nullptr;
  const Note* first_differing = nullptr;
  int indices_in_use = 0;
  std::set<std::string> truecolor_inputs;
  ColorHistogram colors;

  void add(const Note& note) {
    if (is_truecolor_note(note)) {
      truecolor_inputs.insert(note.item);
      for (const std::string_view digits : split(note.text, '#')) {
        if (const std::optional<Rgba> color = parse_color(digits)) colors.add(*color);
      }
      return;
    }
    if (first_indexed == nullptr) first_indexed = &note;
    const std::vector<std::string_view> parts = split(note.text, ' ');
    if (first_differing == nullptr && !first_indexed->text.starts_with(parts.front()))
      first_differing = &note;
    indices_in_use =
        std::max(indices_in_use, static_cast<int>(parse_integer(parts.back()).value_or(255)) + 1);
  }
};

SavedPaletteRounds::SavedPaletteRounds(const Conversion& conversion, std::vector<Input> inputs,
                                       std::string output, std::string palette_path, std::string key)
    : conversion_(conversion),
      inputs_(std::move(inputs)),
      output_(std::move(output)),
      palette_path_(std::move(palette_path)),
      key_(std::move(key)) {}

Plan SavedPaletteRounds::first_round() const {
  Plan plan = plan_each(
      inputs_, [this](Context& context, const Input& input) { convert_or_note(context, input); }, key_);
  plan.next = [this](Context& context, const std::vector<Note>& notes) {
    return second_round(context, notes);
  };
  return plan;
}

PaletteWriteOptions SavedPaletteRounds::write_options() const {
  return {palette_format_for_extension(file_extension(palette_path_)).value_or(PaletteFormat::vga),
          conversion_.read.pal_bits, file_stem(palette_path_)};
}

void SavedPaletteRounds::convert_or_note(Context& context, const Input& input) const {
  InputFrames loaded = conversion_.load(context.loader, input);
  std::vector<Frame>& frames = loaded.frames;
  check_spr_sizes(conversion_, frames);
  if (adopt_common_palette(frames)) {
    frames = with_spr_indices(std::move(frames));
    context.report.note = note_of_indexed(frames);
    write_sprs(context, conversion_, output_, std::move(loaded));
    return;
  }
  const ColorHistogram colors = histogram_of(frames, context.workers);
  // A file that is too rich by itself fails here, alone.
  exact_spr_palette(colors, conversion_.own_palette_rules(write_options().bits()), context.workers);
  context.report.note = note_of_truecolor(colors);
}

/// Round one has given this file's warnings already.
InputFrames SavedPaletteRounds::load_again(Context& context, const Input& input) const {
  Diagnostics repeated;
  Loader loader(context.files, repeated, context.workers);
  return conversion_.load(loader, input);
}

std::vector<Frame> SavedPaletteRounds::frames_of(Context& context, const Note& note) const {
  return load_again(context, {note.item, file_name(note.item)}).frames;
}

Palette SavedPaletteRounds::palette_of(Context& context, const Note& note) const {
  std::vector<Frame> frames = frames_of(context, note);
  adopt_common_palette(frames);
  return with_spr_indices(std::move(frames)).front().image.palette();
}

Error SavedPaletteRounds::palettes_differ(Context& context, const Note& first, const Note& other) const {
  const Palette ours = common_palette(frames_of(context, other)).value_or(Palette{});
  const Palette theirs = common_palette(frames_of(context, first)).value_or(Palette{});
  return Error(fmt::format("its palette differs from that of {}: {}", first.item,
                           palette_difference(ours, theirs)))
      .in(other.item)
      .hint(same_entries(ours, theirs)
                ? "an SPR moves its transparent index to 0, so name one for all with --transparent"
                : "make a shared palette with `scanloom palette`, and map onto it with --palette");
}

Palette SavedPaletteRounds::shared_palette(Context& context, const Findings& noted) const {
  if (noted.first_differing) throw palettes_differ(context, *noted.first_indexed, *noted.first_differing);
  SharedPaletteRules rules = conversion_.own_palette_rules(write_options().bits());
  if (noted.first_indexed) rules.base = palette_of(context, *noted.first_indexed);
  if (noted.truecolor_inputs.empty()) return rules.base;
  rules.base_in_use = std::min(noted.indices_in_use, rules.base.size());
  return in_file(palette_path_, [&] { return exact_spr_palette(noted.colors, rules, context.workers); });
}

Item SavedPaletteRounds::palette_item(const Palette& palette, const ColorHistogram& colors) const {
  Diagnostics merges;
  if (write_options().bits() == 6) {
    warn_of_merged_entries(palette, merges);
    if (const auto merge = six_bit_merge(colors)) merges.warn(*merge);
  }
  const auto save = [this, palette, warnings = merges.warnings()](Context& context) {
    for (const std::string& warning : warnings) context.diagnostics.warn(palette_path_ + ": " + warning);
    save_palette(context.loader, palette_path_, palette, write_options());
  };
  return {palette_path_, save, palette_key(palette) + join(merges.warnings(), "")};
}

Plan SavedPaletteRounds::second_round(Context& context, const std::vector<Note>& notes) const {
  if (notes.empty()) return {};
  Findings noted;
  for (const Note& note : notes) noted.add(note);
  const Palette palette = shared_palette(context, noted);
  std::vector<Input> waiting;
  std::ranges::copy_if(inputs_, std::back_inserter(waiting),
                       [&](const Input& input) { return noted.truecolor_inputs.contains(input.path); });
  const auto target = std::make_shared<const TargetPalette>(palette, conversion_.rules);
  const auto convert = [this, target](Context& item, const Input& input) {
    write_sprs_on(item, conversion_, output_, load_again(item, input), *target);
  };
  Plan plan = plan_each(waiting, convert, key_ + palette_key(palette));
  plan.items.push_back(palette_item(palette, noted.colors));
  return plan;
}

class Pcx2sprJob : public Job {
 public:
  void declare(Options& options) override {
    conversion_.declare(options);
    options.output_path("save-palette", "FILE", save_palette_,
                        "Write one palette for all inputs, in place of a .pal for each");
  }

  Plan plan(Context& context) override {
    check_usage();
    conversion_.rules.for_spr = true;
    std::vector<Input> found = context.files.expand(inputs, is_image_extension);
    conversion_.check_output(context.files, output, found);
    const std::string key = conversion_.load_palettes(context.loader);
    if (!save_palette_.empty()) {
      return rounds_.emplace(conversion_, std::move(found), output, save_palette_, key).first_round();
    }
    const auto convert = [this](Context& item, const Input& input) {
      convert_to_sprs(item, conversion_, output, conversion_.load(item.loader, input));
    };
    return plan_each(found, convert, key);
  }

  [[nodiscard]] std::string spr_palette() const override {
    return save_palette_.empty() ? conversion_.palette_path : save_palette_;
  }

 private:
  void check_usage() const {
    if (names_a_file(output) && file_extension(output) != ".spr") {
      throw Error::usage("-o " + output + " is neither a folder nor an .spr file")
          .hint("end a folder's name with /, or write other formats with `scanloom convert`");
    }
    if (!save_palette_.empty() && !conversion_.palette_path.empty()) {
      throw Error::usage("--palette maps onto an existing palette, so --save-palette has none to write")
          .hint("give one of them");
    }
    check_spr_usage(conversion_);
  }

  Conversion conversion_;
  std::string save_palette_;
  std::optional<SavedPaletteRounds> rounds_;
};

}  // namespace

Command pcx2spr_command() {
  return {.name = "pcx2spr",
          .summary = "Turn images into SPR sprites and PAL palettes",
          .example =
              "scanloom pcx2spr art -o build/sprites --save-palette build/game.pal\n"
              "scanloom pcx2spr sheet.pcx -o build/sprites --grid 32x32 --transparent '#ff00ff'\n"
              "scanloom pcx2spr hero.png -o hero.spr --palette game.pal --exact",
          .inputs_name = "INPUT...",
          .inputs_help = "Images, folders or globs; an atlas or tileset .json is cut into its frames",
          .output_help = "A folder, or an .spr file for one input",
          .make = [] { return std::make_unique<Pcx2sprJob>(); }};
}

}  // namespace scanloom
