#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/diff/compare_plan.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/ops/compare/difference_picture.hpp"

namespace scanloom {
namespace {

/// The files under `folder`, but for any of `others` and what lies under them.
std::vector<Input> list_apart_from(Files& files, const std::string& folder,
                                   const std::vector<std::string>& others) {
  std::vector<Input> found = files.list(folder);
  for (const std::string& other : others) {
    if (other.empty()) continue;
    const std::string inner = files.reference(join_path(folder, "file"), other);
    if (is_under(inner, "."))
      std::erase_if(found, [&](const Input& file) { return is_at_or_under(file.name, inner); });
  }
  return found;
}

/// Finds the palette of an SPR that has none of its own name: the only one in the nearest folder above it
/// that has any.
class SharedPalettes {
 public:
  explicit SharedPalettes(const std::vector<Input>& files) {
    for (const Input& file : files) {
      if (content_by_name(file.name) != Content::palettes) continue;
      names_.insert(lower_case(file.name));
      in_folder_[parent_folder(file.name)].push_back(file.path);
    }
  }

  /// Empty when there is none, or the file is no such SPR.
  [[nodiscard]] std::string of(const std::string& name) const {
    const std::string stem = lower_case(without_extension(name));
    if (file_extension(name) != ".spr" || names_.contains(stem + ".pal") ||
        names_.contains(series_name(stem) + ".pal"))
      return "";
    for (std::string folder = parent_folder(name);; folder = parent_folder(folder)) {
      if (const auto found = in_folder_.find(folder); found != in_folder_.end())
        return found->second.size() == 1 ? found->second[0] : "";
      if (folder.empty()) return "";
    }
  }

 private:
  std::set<std::string> names_;
  std::map<std::string, std::vector<std::string>> in_folder_;
};

void check_update_keeps_goldens(const std::vector<ComparePair>& pairs) {
  const auto is_image = [](const ComparePair& pair) { return pair.content == Content::pictures; };
  const bool expects_images = std::ranges::any_of(pairs, is_image);
  const auto made = [&](const ComparePair& pair) {
    return pair.actual && (is_image(pair) || !expects_images);
  };
  if (std::ranges::any_of(pairs, made)) return;
  throw Error("there is no image to accept, so --update would only delete the goldens")
      .hint("check that the images were made; to be rid of the goldens, delete them yourself");
}

class DiffJob : public Job {
 public:
  void declare(Options& options) override {
    comparing_.declare(options);
    actions_.declare(options);
    options.flag("all-files", all_files_, "In folders, compare maps, JSON, text and all other files too");
    declare_spr_palette(options, reading_);
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    Files& files = context.files;
    folders_ = files.is_folder(actual());
    if (!folders_ && !files.is_file(actual())) throw Error("there is no such file or folder").in(actual());
    if (folders_ ? files.is_file(expected()) : files.is_folder(expected())) {
      throw Error::usage(
          fmt::format("one of {} and {} is a file and the other a folder", expected(), actual()))
          .hint("give two files or two folders");
    }
    check_output();
    ComparisonRun run{.folder = folders_ ? expected() : "", .actions = actions_, .command = command_line()};
    run.after_pair = [this](Context& item, const ComparePair& pair, const Comparison& result) {
      if (wants_difference(pair, result)) write_difference(item, pair, result);
    };
    return in_file(actual(), [&] {
      run.pairs = folders_ ? pair_folders(files) : std::vector{pair_files(files)};
      if (actions_.update) check_update_keeps_goldens(run.pairs);
      return plan_comparisons(files, std::move(run));
    });
  }

 private:
  [[nodiscard]] const std::string& expected() const { return inputs[0]; }
  [[nodiscard]] const std::string& actual() const { return inputs[1]; }

  [[nodiscard]] std::string command_line() const {
    const auto word = [](const std::string& path) {
      return shell_word(path.starts_with('-') ? "./" + path : path);
    };
    return fmt::format("scanloom diff {} {}{}", word(expected()), word(actual()),
                       all_files_ ? " --all-files" : "");
  }

  void check_output() const {
    if (!names_a_file(output)) return;
    if (folders_)
      throw Error::usage("two folders have a difference picture for each changed file")
          .hint("give -o a folder");
    if (file_extension(output) != ".png")
      throw Error::usage("the difference picture is a PNG").hint("end -o in .png");
  }

  [[nodiscard]] ComparePair pair_files(Files& files) const {
    if (actions_.update && file_extension(expected()) != file_extension(actual())) {
      throw Error::usage("--update copies the file, so both must have one extension")
          .hint("`scanloom convert` changes the format");
    }
    ComparePair pair{file_name(actual()),
                     expected(),
                     files.is_file(expected()),
                     actual(),
                     comparing_,
                     {},
                     reading_,
                     content_of_pair(files, expected(), actual())};
    if (pair.content == Content::data && !output.empty())
      throw Error::usage("-o draws a difference picture, and these files are not pictures")
          .hint("leave it out");
    if (file_extension(expected()) == ".spr") pair.expected_palette = palette_near(files, expected());
    if (file_extension(actual()) == ".spr") pair.actual_palette = palette_near(files, actual());
    return pair;
  }

  [[nodiscard]] std::string palette_near(Files& files, const std::string& spr) const {
    const bool needed =
        comparing_.rules.colors_only && reading_.source_palette.empty() && !palette_beside(files, spr);
    return needed ? SharedPalettes(files.list(normal_path(parent_folder(spr)))).of(file_name(spr)) : "";
  }

  [[nodiscard]] std::vector<ComparePair> pair_folders(Files& files) const {
    std::map<std::string, ComparePair> by_name;
    for (const bool golden : {true, false}) {
      const std::vector<Input> found =
          list_apart_from(files, golden ? expected() : actual(),
                          {golden ? actual() : expected(), output, actions_.report, actions_.junit});
      const SharedPalettes palettes(found);
      for (const Input& file : found) {
        const ComparePair blank{file.name, join_path(expected(), file.name), false, {}, comparing_, {},
                                reading_,  content_by_name(file.name)};
        if (blank.content == Content::data && !all_files_) continue;
        ComparePair& pair = by_name.try_emplace(file.name, blank).first->second;
        pair.has_expected |= golden;
        if (!golden) pair.actual = file.path;
        (golden ? pair.expected_palette : pair.actual_palette) = palettes.of(file.name);
      }
    }
    if (by_name.empty()) {
      throw Error(
          fmt::format("there is no {} here or in {}", all_files_ ? "file" : "image or palette", expected()))
          .hint(all_files_ ? "" : "--all-files compares other files too");
    }
    std::vector<ComparePair> pairs;
    pairs.reserve(by_name.size());
    for (auto& named : by_name) pairs.push_back(std::move(named.second));
    std::ranges::stable_sort(pairs, natural_less, &ComparePair::name);
    return pairs;
  }

  /// Two files always get their picture, since a build system expects the output that it named.
  [[nodiscard]] bool wants_difference(const ComparePair& pair, const Comparison& result) const {
    const bool compared = result.verdict == Verdict::same || result.pixels > 0 || !actions_.update;
    return !output.empty() && pair.content != Content::data && pair.has_expected && compared &&
           (!folders_ || result.verdict == Verdict::changed);
  }

  void write_difference(Context& context, const ComparePair& pair, const Comparison& result) const {
    const OpenPair files = open_for_display(context.loader, pair);
    const int frame = result.frames.empty() ? 0 : result.frames[0];
    const std::unique_ptr<RowSource> picture =
        difference_rows(files.expected.rows(frame), files.actual.rows(frame), display_rules(pair));
    const std::string name = file_extension(pair.name) == ".png" ? pair.name : pair.name + ".png";
    save_png(context.files, context.workers, names_a_file(output) ? output : join_path(output, name),
             *picture, compression_);
  }

  CompareOptions comparing_;
  CompareActions actions_;
  ImageReadOptions reading_;
  Compression compression_ = Compression::fast;
  bool all_files_ = false;
  bool folders_ = false;
};

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "Compare two images, maps or other files, or two folders of them, exactly",
          .example =
              "scanloom diff golden/title.png build/title.png -o diff.png\n"
              "scanloom diff golden build/shots --report report.html\n"
              "scanloom diff golden build/shots --update",
          .inputs_name = "EXPECTED ACTUAL",
          .inputs_help = "Two files or two folders; the golden comes first",
          .input_count = Command::Count::two,
          .output_help = "The difference picture (.png), or a folder with one for each changed file",
          .output_count = Command::Count::optional,
          .make = [] { return std::make_unique<DiffJob>(); }};
}

}  // namespace scanloom
