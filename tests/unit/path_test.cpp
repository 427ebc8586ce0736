#include "scanloom/base/path.hpp"

#include <gtest/gtest.h>

#include "scanloom/base/platform.hpp"
#include "scanloom/workspace/glob.hpp"

namespace scanloom {

TEST(Path, ResolvesDotsByTheSpelling) {
  EXPECT_EQ(lexical_path("a/./b/../c/"), "a/c");
  EXPECT_EQ(lexical_path("a/../../../b"), "../../b");
  EXPECT_EQ(lexical_path("a/.."), ".");
  EXPECT_EQ(lexical_path("/a/../../b..c"), "/b..c");
}

TEST(Path, FindsTheWayFromAFolder) {
  EXPECT_EQ(relative_path("/a/b", "/a/bc/d"), "../bc/d");
  EXPECT_EQ(relative_path("/a/b", "/a/b"), ".");
  EXPECT_EQ(relative_path("/a/b", "/"), "../..");
  EXPECT_EQ(relative_path("/", "/a"), "a");
}

TEST(Path, KnowsDrivesAndBackslashesOnWindowsAlone) {
  const auto either = [](const char* windows, const char* elsewhere) {
    return on_windows ? windows : elsewhere;
  };
  EXPECT_EQ(normal_path(R"(c:\art\.\a.png)"), either("C:/art/a.png", R"(c:\art\.\a.png)"));
  EXPECT_EQ(normal_path("//?/UNC/nas/art/a"), either("//nas/art/a", "/?/UNC/nas/art/a"));
  EXPECT_EQ(normal_path("//nas/art"), either("//nas/art/", "/nas/art"));
  EXPECT_EQ(file_stem(R"(art.old\hero)"), either("hero", "art"));
  EXPECT_EQ(parent_folder("C:/a"), either("C:/", "C:"));
  EXPECT_EQ(parent_folder("//nas/art/"), either("//nas/art/", "//nas/art"));
  EXPECT_EQ(lexical_path("//nas/art/a/../../b"), either("//nas/art/b", "/nas/b"));
  EXPECT_EQ(join_path("D:/game", "/art"), either("D:/art", "/art"));
  EXPECT_EQ(join_path("game", "D:/art"), either("D:/art", "game/D:/art"));
  EXPECT_EQ(relative_path("C:/game", "D:/art"), either("D:/art", "../../D:/art"));
  EXPECT_EQ(relative_path("C:/game/out", "C:/Game/art"), either("../art", "../../Game/art"));
  EXPECT_EQ(is_under("C:/game", "/"), on_windows);
}

TEST(Path, KnowsWhichNamesWindowsTakes) {
  for (const char* name : {"a:b.png", "walk.", "walk ", "CON", "aux.png", "com1.tar.gz", "why?"})
    EXPECT_FALSE(is_windows_name(name)) << name;
  for (const char* name : {"console.png", "com10", ".scanloom-lock", "a b.png"})
    EXPECT_TRUE(is_windows_name(name)) << name;
}

TEST(Glob, MatchesByCharacterInEitherCase) {
  using Case = std::pair<const char*, const char*>;
  for (const auto& [pattern, name] : {Case{"walk*.PCX", "Walk12.pcx"},
                                      {"*a*b", "aaXab"},
                                      {"h?ros", "héros"},
                                      {"[a-c]x", "Bx"},
                                      {"[!a-c]", "é"},
                                      {"[à-ü]", "é"},
                                      {"[]a]", "]"},
                                      {"[a-]", "-"},
                                      {"[[:digit:]_]", "7"},
                                      {"a[b", "a[b"},
                                      {R"(\*)", "*"},
                                      {"**", ""}})
    EXPECT_TRUE(matches_glob(pattern, name)) << pattern;
  for (const auto& [pattern, name] : {Case{"*a*b", "aabc"},
                                      {"h??ros", "héros"},
                                      {"[^a-c]", "B"},
                                      {"[[:digit:]]", "d"},
                                      {R"(\*)", "a"},
                                      {"?", ""},
                                      {"", "a"}})
    EXPECT_FALSE(matches_glob(pattern, name)) << pattern;
}

}  // namespace scanloom
