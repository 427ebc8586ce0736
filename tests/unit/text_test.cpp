#include "scanloom/base/text.hpp"

#include "scanloom/base/path.hpp"
#include "unit/support.hpp"

namespace scanloom {

TEST(Text, NumbersInNamesSortByValue) {
  std::vector<std::string> names{"walk10", "Walk3", "walk2", "walk", "walk02", "idle99999999999999999999"};
  std::ranges::sort(names, natural_less);
  EXPECT_EQ(join(names, " "), "idle99999999999999999999 walk walk02 walk2 Walk3 walk10");
}

TEST(Text, EveryLineEndAndABomGiveTheSameLines) {
  const std::vector<std::string_view> lines{"a", "", "b"};
  for (const char* text : {"a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r",
                           "\xEF\xBB\xBF"
                           "a\n\nb\n"}) {
    EXPECT_EQ(split_lines(file_text(as_bytes(text))), lines);
  }
  EXPECT_TRUE(fails_with("UTF-16", [] { file_text(as_bytes("\xFF\xFEx")); }));
}

TEST(Text, NumbersAreDecimalAndWhole) {
  EXPECT_EQ(parse_integer("010"), 10);
  EXPECT_EQ(parse_number("+0.5"), 0.5);
  for (const char* text : {"", "0x10", "1,5", "nan", "inf", "+-1"}) EXPECT_FALSE(parse_number(text)) << text;
  EXPECT_FALSE(parse_integer("1.9"));
}

TEST(Text, SuggestsTheNearestWordOrListsAll) {
  EXPECT_EQ(suggest("pal-bitz", {"palette", "pal-bits"}), "did you mean \"pal-bits\"?");
  EXPECT_EQ(suggest("zebra", {"at", "size"}), "use one of at, size");
}

TEST(Path, SplitsNames) {
  EXPECT_EQ(file_extension("my.art/HERO.PCX"), ".pcx");
  EXPECT_EQ(file_extension("my.art/hero"), "");
  EXPECT_EQ(file_extension(".."), "");
  EXPECT_EQ(file_stem("art/a.b.png"), "a.b");
  EXPECT_EQ(parent_folder("/a"), "/");
  EXPECT_EQ(join_path("a/b/", "../c/./d"), "a/b/../c/d");
  EXPECT_EQ(lexical_path("a/b/../c/"), "a/c");
  EXPECT_EQ(join_path("a", "/b"), "/b");
  EXPECT_TRUE(is_under("a/b", "a"));
  EXPECT_FALSE(is_under("ab", "a"));
}

TEST(Path, SeriesNamesGoBothWays) {
  EXPECT_EQ(series_stem("auto", 12), "auto12");
  EXPECT_EQ(series_stem("level01", 1), "level01_1");
  for (const char* name : {"auto", "level01", "run_"}) EXPECT_EQ(series_name(series_stem(name, 7)), name);
}

}  // namespace scanloom
