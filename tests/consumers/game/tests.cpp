// A game's own tests of what it draws.

#include <scanloom/assets.hpp>
#include <scanloom/gtest.hpp>
#include <scanloom/render.hpp>

// Scanloom's own copy must not get in the way of the game's.
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_rect_pack.h>

TEST(Game, TheHeroIsDrawnAsBefore) {
  EXPECT_THAT(scanloom::render("art/hero.pcx", {.scale = 2}), scanloom::MatchesGolden("frames/hero.png"));
}
