#include "scanloom/ops/sheet/atlas_pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "scanloom/base/error.hpp"
#include "scanloom/base/hash.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/sheet/slices.hpp"

namespace scanloom {
namespace {

/// Positions among the frames, up to but not including `end`.
struct FrameRange {
  int first = 0;
  int end = 0;
};

/// What is packed of one frame.
struct FramePiece {
  Rect kept;
  /// The first frame whose kept pixels are the same.
  int original = 0;
};

/// The distinct pieces of some frames.
struct PageContents {
  std::map<int, size_t> slot_of_original;
  /// For each slot, with the extrusion.
  std::vector<Size> sizes;
};

/// Of an indexed frame only one index is trimmed, as only one can be put back. An empty frame keeps one
/// pixel.
Rect untrimmed_area(const Image& image) {
  const int clear = image.indexed() ? image.palette().transparent_index().value_or(-1) : 0;
  const size_t step = image.layout().pixel_bytes();
  Rect area;
  for (int y = 0; y < image.height(); ++y) {
    const ByteView row = image.row(y);
    const auto is_clear = [&](int x) { return row[(x + 1) * step - 1] == clear; };
    int left = 0;
    int right = image.width();
    while (left < right && is_clear(left)) ++left;
    while (left < right && is_clear(right - 1)) --right;
    area = unite(area, {left, y, right - left, 1});
  }
  return area.empty() ? Rect{0, 0, 1, 1} : area;
}

struct PlacedPiece {
  const Image* image = nullptr;
  Rect kept;
  /// On the sheet, with the extrusion.
  Rect place;
};

/// `top` is the band's first row on the sheet.
void draw_piece(const PlacedPiece& piece, Image& band, int top) {
  const int margin = (piece.place.w - piece.kept.w) / 2;
  const size_t step = band.layout().pixel_bytes();
  for (int y = std::max(piece.place.y, top); y < std::min(piece.place.bottom(), top + band.height()); ++y) {
    const int source_y = piece.kept.y + std::clamp(y - piece.place.y - margin, 0, piece.kept.h - 1);
    const ByteView row = piece.image->row(source_y).subspan(piece.kept.x * step, piece.kept.w * step);
    uint8_t* out = &band.row(y - top)[piece.place.x * step];
    for (int x = 0; x < margin; ++x) out = std::ranges::copy(row.first(step), out).out;
    out = std::ranges::copy(row, out).out;
    for (int x = 0; x < margin; ++x) out = std::ranges::copy(row.last(step), out).out;
  }
}

class AtlasPacker {
 public:
  AtlasPacker(const Sprite& sprite, const AtlasRules& rules) : sprite_(sprite), rules_(rules) {
    std::map<std::tuple<int, uint64_t, uint64_t>, int> original_of;
    for (const Frame& frame : sprite.frames) {
      const Rect kept = rules.trim ? untrimmed_area(frame.image) : Rect::of(frame.image.size());
      check_fits(frame, kept.size());
      const Hash hash = hash_of(crop(frame.image, kept).bytes());
      const auto entry = original_of.emplace(std::tuple(kept.w, hash.high, hash.low), pieces_.size()).first;
      pieces_.push_back({kept, entry->second});
    }
  }

  /// Where the page that starts with frame `first` ends.
  [[nodiscard]] int page_end(int first) const {
    const int end = fitting_end(first);
    int better_end = end;
    for (const Tag& tag : sprite_.tags) {
      const auto [least, most] = std::ranges::minmax(tag.frames);
      if (least > first && least < better_end && most >= end && fits({least, most + 1})) better_end = least;
    }
    return fits({first, better_end}) ? better_end : end;
  }

  [[nodiscard]] AtlasSheet make_sheet(FrameRange range) const {
    const PageContents contents = contents_of(range);
    const Packing packing = pack(contents.sizes, rules_.packing);
    AtlasSheet sheet{draw(contents, packing), {"", packing.sheet}};
    for (int i = range.first; i < range.end; ++i) {
      const Point corner = packing.corners[contents.slot_of_original.at(pieces_[i].original)];
      sheet.page.frames.push_back(describe(i, corner + Point{rules_.extrude, rules_.extrude}));
    }
    for (const Tag& tag : sprite_.tags) {
      if (tag.frames[0] < range.first || tag.frames[0] >= range.end) continue;
      sheet.page.animations.push_back({tag.name, {}, tag.repeat, tag.ping_pong});
      for (const int i : tag.frames) sheet.page.animations.back().keys.push_back(sprite_.frames[i].name);
    }
    sheet.page.slices = slices_within(sprite_.slices, range.first, range.end - range.first);
    return sheet;
  }

 private:
  [[nodiscard]] Size extruded(Size size) const {
    return {size.w + 2 * rules_.extrude, size.h + 2 * rules_.extrude};
  }

  void check_fits(const Frame& frame, Size kept) const {
    const Size size = extruded(kept);
    if (std::max(size.w, size.h) <= rules_.packing.max_side) return;
    throw Error(fmt::format("frame \"{0}\" takes {1}x{2}, more than a page of {3}x{3}", frame.name, size.w,
                            size.h, rules_.packing.max_side))
        .hint("raise --max-size");
  }

  [[nodiscard]] PageContents contents_of(FrameRange range) const {
    PageContents contents;
    for (int i = range.first; i < range.end; ++i) {
      if (contents.slot_of_original.emplace(pieces_[i].original, contents.sizes.size()).second) {
        contents.sizes.push_back(extruded(pieces_[i].kept.size()));
      }
    }
    return contents;
  }

  [[nodiscard]] bool fits(FrameRange range) const {
    return fits_one_sheet(contents_of(range).sizes, rules_.packing);
  }

  /// Doubles the run from `first` until it does not fit, then bisects.
  [[nodiscard]] int fitting_end(int first) const {
    const int count = static_cast<int>(pieces_.size());
    int fitting = first + 1;
    int too_far = count + 1;
    while (fitting + 1 < too_far) {
      const int end = too_far > count ? std::min(count, 2 * fitting - first) : (fitting + too_far) / 2;
      (fits({first, end}) ? fitting : too_far) = end;
    }
    return fitting;
  }

  [[nodiscard]] std::unique_ptr<RowSource> draw(const PageContents& contents, const Packing& packing) const {
    std::vector<std::vector<PlacedPiece>> bands(band_count(packing.sheet));
    for (const auto& [original, slot] : contents.slot_of_original) {
      const Rect place = Rect::at(packing.corners[slot], contents.sizes[slot]);
      for (int band = place.y / band_rows; band * band_rows < place.bottom(); ++band)
        bands[band].push_back({&sprite_.frames[original].image, pieces_[original].kept, place});
    }
    return painted_rows(sprite_.frames[0].image.layout().resized(packing.sheet), {},
                        [bands = std::move(bands)](Image& band, Point corner) {
                          std::ranges::fill(band.bytes(), band.palette().transparent_index().value_or(0));
                          for (const PlacedPiece& piece : bands[corner.y / band_rows])
                            draw_piece(piece, band, corner.y);
                        });
  }

  [[nodiscard]] AtlasFrame describe(int position, Point corner) const {
    const Frame& frame = sprite_.frames[position];
    const Rect kept = pieces_[position].kept;
    const Size size = frame.image.size();
    const Point anchor = rules_.anchor.value_or(frame.anchor.value_or(Point{}));
    AtlasFrame entry{frame.name, Rect::at(corner, kept.size()), kept.corner(), size,
                     frame.duration > 0 ? frame.duration : rules_.duration};
    if (!rules_.unanchored)
      entry.anchor = rules_.pivot.value_or(
          Pivot{static_cast<double>(anchor.x) / size.w, static_cast<double>(anchor.y) / size.h});
    return entry;
  }

  const Sprite& sprite_;
  const AtlasRules& rules_;
  std::vector<FramePiece> pieces_;
};

}  // namespace

std::vector<AtlasSheet> pack_atlas(const Sprite& sprite, const AtlasRules& rules) {
  const AtlasPacker packer(sprite, rules);
  std::vector<AtlasSheet> sheets;
  for (FrameRange range; range.end < std::ssize(sprite.frames);) {
    range = {range.end, packer.page_end(range.end)};
    sheets.push_back(packer.make_sheet(range));
  }
  return sheets;
}

std::vector<std::string> animations_across_pages(const std::vector<AtlasSheet>& sheets) {
  std::vector<std::string> names;
  for (const AtlasSheet& sheet : sheets) {
    std::set<std::string_view> keys;
    for (const AtlasFrame& frame : sheet.page.frames) keys.insert(frame.key);
    for (const AtlasAnimation& animation : sheet.page.animations) {
      if (!std::ranges::all_of(animation.keys, [&](const std::string& key) { return keys.contains(key); }))
        names.push_back(animation.name);
    }
  }
  return names;
}

}  // namespace scanloom
