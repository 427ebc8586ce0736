#include "scanloom/render/labels/catalog_sheet.hpp"

#include "scanloom/model/pixels.hpp"
#include "scanloom/render/labels/text.hpp"

namespace scanloom {
namespace {

constexpr int card_picture_side = 128;
constexpr int card_gap = 4;
constexpr int card_margin = (card_size.w - card_picture_side) / 2;
constexpr int card_line_height = text_height + 4;

constexpr Rgba card_sheet_color{24, 26, 33};
constexpr Rgba card_color{42, 46, 57};
constexpr std::array<Rgba, 3> card_line_colors{{{255, 255, 255}, {160, 168, 186}, {255, 208, 96}}};

std::string shorten_card_line(const std::string& line) {
  constexpr int room = card_size.w - 4 * card_gap;
  if (text_size(line).w <= room) return line;
  std::string_view end = line;
  const auto inside_character = [&] { return (static_cast<uint8_t>(end.front()) & 0xC0) == 0x80; };
  while (!end.empty() && (inside_character() || text_size("..." + std::string(end)).w > room))
    end.remove_prefix(1);
  return "..." + std::string(end);
}

void draw_card_picture(Image& row, Point corner, const Image& picture) {
  const int longest = std::max(picture.width(), picture.height());
  const Size size{std::max(1, picture.width() * card_picture_side / longest),
                  std::max(1, picture.height() * card_picture_side / longest)};
  const Point first = corner + Point{(card_picture_side - size.w) / 2, (card_picture_side - size.h) / 2};
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) {
      const Point source{x * picture.width() / size.w, y * picture.height() / size.h};
      row.rgba_row(first.y + y)[first.x + x] = picture.color_at(source).with_alpha(255);
    }
  }
}

void draw_card(Image& row, int left, const Card& card) {
  paste(filled_image({card_size.w - 2 * card_gap, card_size.h - 2 * card_gap}, card_color), row,
        {left + card_gap, card_gap});
  draw_card_picture(row, {left + card_margin, card_margin}, card.picture);
  int top = card_margin + card_picture_side + 7;
  for (size_t i = 0; i < card.lines.size(); ++i, top += card_line_height) {
    const std::string line = shorten_card_line(card.lines.at(i));
    draw_text(row, {left + (card_size.w - text_size(line).w) / 2, top}, line, card_line_colors.at(i));
  }
}

}  // namespace

Size card_grid(int count) {
  int columns = 1;
  while (columns < count && 2 * columns * columns < 3 * count) ++columns;
  return {columns, (count + columns - 1) / columns};
}

Image draw_card_row(const std::vector<Card>& cards, int columns) {
  Image row = filled_image({columns * card_size.w, card_size.h}, card_sheet_color);
  for (int column = 0; column < std::ssize(cards); ++column)
    draw_card(row, column * card_size.w, cards[column]);
  return row;
}

}  // namespace scanloom
