#include "scanloom/model/sheet/slices.hpp"

#include <algorithm>
#include <map>

namespace scanloom {

SliceKey slice_key_at(const Slice& slice, int frame) {
  const auto later = std::ranges::upper_bound(slice.keys, frame, {}, &SliceKey::frame);
  return later == slice.keys.begin() ? SliceKey{} : *std::prev(later);
}

void order_slice_keys(Slice& slice) {
  std::ranges::reverse(slice.keys);
  std::ranges::stable_sort(slice.keys, {}, &SliceKey::frame);
  const auto same_frame = [](const SliceKey& a, const SliceKey& b) { return a.frame == b.frame; };
  slice.keys.erase(std::unique(slice.keys.begin(), slice.keys.end(), same_frame), slice.keys.end());
}

std::vector<Slice> slices_within(std::span<const Slice> slices, int first, int count) {
  std::vector<Slice> kept;
  for (const Slice& slice : slices) {
    Slice part{slice.name, {}};
    if (const SliceKey start = slice_key_at(slice, first); !start.bounds.empty()) part.keys.push_back(start);
    std::ranges::copy_if(slice.keys, std::back_inserter(part.keys),
                         [&](const SliceKey& key) { return key.frame > first && key.frame - first < count; });
    for (SliceKey& key : part.keys) key.frame = std::max(key.frame - first, 0);
    if (std::ranges::any_of(part.keys, [](const SliceKey& key) { return !key.bounds.empty(); }))
      kept.push_back(std::move(part));
  }
  return kept;
}

void append_slices(std::span<const Slice> slices, int first, int count, std::vector<Slice>& all) {
  std::map<std::string, size_t> earlier;
  for (size_t i = 0; i < all.size() && !slices.empty(); ++i) earlier.emplace(all[i].name, i);
  for (const Slice& slice : slices) {
    const auto known = earlier.extract(slice.name);
    Slice& joined = known ? all[known.mapped()] : all.emplace_back(Slice{slice.name, {}});
    for (SliceKey key : slice.keys) {
      key.frame += first;
      joined.keys.push_back(key);
    }
    joined.keys.push_back({first + count});
    order_slice_keys(joined);
  }
}

void anchor_on_slice_pivot(Sprite& sprite) {
  const auto slice = std::ranges::find_if(sprite.slices, [](const Slice& each) {
    return std::ranges::any_of(each.keys, [](const SliceKey& key) { return key.pivot.has_value(); });
  });
  for (int i = 0; slice != sprite.slices.end() && i < std::ssize(sprite.frames); ++i) {
    const SliceKey key = slice_key_at(*slice, i);
    std::optional<Point>& anchor = sprite.frames[i].anchor;
    if (!anchor && key.pivot && !key.bounds.empty()) anchor = key.bounds.corner() + *key.pivot;
  }
}

}  // namespace scanloom
