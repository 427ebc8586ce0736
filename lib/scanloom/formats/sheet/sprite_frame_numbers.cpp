#include "scanloom/formats/sheet/sprite_frame_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// The numbers at the ends of the keys. A key such as `hero (arm) 0.aseprite` starts a run where its layer is
/// new. Nothing when they do not rise within a run, or count within a tag, as in `hero #walk 0.aseprite`.
std::vector<SpriteFrameNumbers> numbers_in_keys(const std::vector<AtlasFrame>& frames) {
  std::vector<SpriteFrameNumbers> runs;
  for (int at = 0; at < std::ssize(frames); ++at) {
    const std::string& key = frames[at].key;
    const std::string stem = file_extension(key).empty() ? key : without_extension(key);
    const std::string prefix = stem.substr(0, stem.find_last_not_of("0123456789") + 1);
    const size_t open = prefix.ends_with(") ") ? prefix.find(" (") : std::string::npos;
    const std::string layer =
        open == std::string::npos ? "" : prefix.substr(open + 2, prefix.size() - open - 4);
    if (runs.empty() || runs.back().layer != layer) runs.push_back({{}, at, layer});
    std::vector<int>& numbers = runs.back().numbers;
    const int64_t number = parse_integer(stem.substr(prefix.size())).value_or(-1);
    if (number <= (numbers.empty() ? -1 : numbers.back()) || number > UINT16_MAX ||
        prefix.find(" #") != std::string::npos)
      return {};
    numbers.push_back(static_cast<int>(number));
  }
  return runs;
}

/// For keys of the user's own form whose first number is not 0: whether frames were left out of a count from
/// 0, and not all counted from 1.
bool keys_count_from_zero(const JsonField& meta, const std::vector<int>& numbers, Diagnostics& warnings) {
  const auto field = meta.find("frameTags");
  const std::vector<JsonField> tags = field ? field->items() : std::vector<JsonField>{};
  if (tags.empty()) return false;
  int least = UINT16_MAX;
  int most = 0;
  for (const JsonField& tag : tags) {
    least = std::min(least, tag["from"].integer(0, UINT16_MAX));
    most = std::max(most, tag["to"].integer(0, UINT16_MAX));
  }
  const bool lacks_frames = numbers.back() != std::ssize(numbers) || most >= std::ssize(numbers);
  if (lacks_frames || least > 0) {
    warnings.warn(
        fmt::format("its keys start at {}, and are taken to count from {}; if they do not, the tags are off "
                    "by a frame, so export it with Aseprite's default file names",
                    numbers[0], lacks_frames ? 0 : 1));
  }
  return lacks_frames;
}

}  // namespace

int SpriteFrameNumbers::position_of(int number) const {
  return first + static_cast<int>(std::ranges::lower_bound(numbers, number) - numbers.begin());
}

std::vector<SpriteFrameNumbers> sprite_frame_numbers(const JsonField& meta,
                                                     const std::vector<AtlasFrame>& frames,
                                                     Diagnostics& warnings) {
  const auto text_of = [&](std::string_view key) {
    const auto field = meta.find(key);
    return field && field->is_text() ? field->text() : "";
  };
  // These versions closed the gaps in the tags themselves.
  const bool renumbered = text_of("version").starts_with("1.2") && natural_less(text_of("version"), "1.2.35");
  if (text_of("app").find("aseprite") != std::string::npos && !renumbered) {
    std::vector<SpriteFrameNumbers> runs = numbers_in_keys(frames);
    const bool default_form = file_extension(frames[0].key).starts_with(".ase");
    if (!runs.empty() &&
        (default_form || runs[0].numbers[0] == 0 || keys_count_from_zero(meta, runs[0].numbers, warnings)))
      return runs;
  }
  std::vector<int> positions(frames.size());
  std::iota(positions.begin(), positions.end(), 0);
  return {{.numbers = positions, .from_keys = false}};
}

}  // namespace scanloom
