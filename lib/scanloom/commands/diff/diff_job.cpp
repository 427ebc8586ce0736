#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/diff/compare_plan.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/ops/compare/difference_picture.hpp"

namespace scanloom {
namespace {

/// The files to compare under `folder`, but for those under any of `others` that lies inside it.
std::vector<Input> list_compared(Files& files, const std::string& folder,
                                 const std::vector<std::string>& others) {
  std::vector<Input> found = files.list(folder);
  std::erase_if(found, [](const Input& file) { return !is_compared_extension(file_extension(file.name)); });
  for (const std::string& other : others) {
    if (other.empty()) continue;
    const std::string inner = files.reference(join_path(folder, "file"), other);
    if (is_under(inner, "."))
      std::erase_if(found, [&](const Input& file) { return is_under(file.name, inner); });
  }
  return found;
}

class DiffJob : public Job {
 public:
  void declare(Options& options) override {
    comparing_.declare(options);
    actions_.declare(options);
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
    return in_file(actual(), [&] {
      return plan_comparisons(files, folders_ ? pair_folders(files) : std::vector{pair_files(files)},
                              folders_ ? expected() : "", actions_,
                              [this](Context& item, const ComparePair& pair, const Comparison& result) {
                                if (wants_difference(pair, result)) write_difference(item, pair, result);
                              });
    });
  }

 private:
  [[nodiscard]] const std::string& expected() const { return inputs[0]; }
  [[nodiscard]] const std::string& actual() const { return inputs[1]; }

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
    return {file_name(actual()), expected(), files.is_file(expected()), actual(), comparing_, {}, reading_};
  }

  [[nodiscard]] std::vector<ComparePair> pair_folders(Files& files) const {
    std::map<std::string, ComparePair> by_name;
    const auto pair_named = [&](const std::string& name) -> ComparePair& {
      const ComparePair blank{name, join_path(expected(), name), false, {}, comparing_, {}, reading_};
      return by_name.try_emplace(name, blank).first->second;
    };
    for (const Input& file : list_compared(files, expected(), {actual(), output}))
      pair_named(file.name).has_expected = true;
    for (const Input& file : list_compared(files, actual(), {expected(), output}))
      pair_named(file.name).actual = file.path;
    if (by_name.empty()) throw Error(fmt::format("there is no image or palette here or in {}", expected()));

    std::vector<ComparePair> pairs;
    pairs.reserve(by_name.size());
    for (auto& named : by_name) pairs.push_back(std::move(named.second));
    std::ranges::stable_sort(pairs, natural_less, &ComparePair::name);
    return pairs;
  }

  /// Two files always get their picture, since a build system expects the output that it named.
  [[nodiscard]] bool wants_difference(const ComparePair& pair, const Comparison& result) const {
    const bool compared = result.verdict == Verdict::same || result.pixels > 0 || !actions_.update;
    return !output.empty() && pair.has_expected && compared &&
           (!folders_ || result.verdict == Verdict::changed);
  }

  void write_difference(Context& context, const ComparePair& pair, const Comparison& result) const {
    const OpenPair files = open_for_display(context.loader, pair);
    const int frame = result.frames.empty() ? 0 : result.frames[0];
    const std::unique_ptr<RowSource> picture =
        difference_rows(files.expected.rows(frame), files.actual.rows(frame), comparing_.rules);
    const std::string name = file_extension(pair.name) == ".png" ? pair.name : pair.name + ".png";
    save_png(context.files, context.workers, names_a_file(output) ? output : join_path(output, name),
             *picture, compression_);
  }

  CompareOptions comparing_;
  CompareActions actions_;
  ImageReadOptions reading_;
  Compression compression_ = Compression::fast;
  bool folders_ = false;
};

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .summary = "Compare two images, or two folders of them, exactly",
      .example =
          "scanloom diff golden/title.png build/title.png -o diff.png\n"
          "scanloom diff golden build/shots --report report.html\n"
          "scanloom diff golden build/shots --update",
      .inputs_name = "EXPECTED ACTUAL",
      .inputs_help = "Two images, animations, sprites or palettes, or two folders; the golden comes first",
      .input_count = Command::Count::two,
      .output_help = "The difference picture (.png), or a folder with one for each changed file",
      .output_count = Command::Count::optional,
      .make = [] { return std::make_unique<DiffJob>(); }};
}

}  // namespace scanloom
