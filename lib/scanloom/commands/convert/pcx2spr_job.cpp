#include "scanloom/base/path.hpp"
#include "scanloom/commands/convert/saved_palette.hpp"
#include "scanloom/commands/convert/spr_output.hpp"
#include "scanloom/jobs/batch.hpp"

namespace scanloom {
namespace {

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
    check_one_input_for_file(output, found);
    const std::string key = conversion_.load_palettes(context.loader);
    if (!save_palette_.empty()) {
      return rounds_.emplace(conversion_, std::move(found), output, save_palette_, key).first_round();
    }
    const auto convert = [this](Context& item, const Input& input) {
      convert_to_sprs(item, conversion_, output, input, conversion_.load(item.loader, input.path));
    };
    return plan_each(found, convert, key);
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
