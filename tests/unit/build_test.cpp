// The build's logic, on a file system in memory.

#include "scanloom/project/build.hpp"

#include <gmock/gmock.h>

#include "scanloom/formats/image/png/png.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/project/check/check.hpp"
#include "scanloom/project/output_folder.hpp"
#include "scanloom/workspace/folder_use.hpp"
#include "unit/memory_files.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Not;

constexpr std::string_view two_steps = R"({"steps": [
  {"tool": "convert", "inputs": "art", "output": "$out/tga", "to": "tga", "golden": true},
  {"tool": "atlas", "inputs": "$out/tga", "output": "../engine/sheet.png"}]})";

struct Built {
  std::vector<std::string> rebuilt;
  std::vector<std::string> removed;
  std::string errors;
};

struct Game {
  MemoryFiles files;

  Game() {
    files.put("scanloom.json", two_steps);
    draw("art/a.png", test_red);
    draw("art/b.png", test_green);
  }

  void draw(const std::string& path, Rgba color) { files.put(path, encode_png(filled_image({2, 2}, color))); }

  /// With `update`, as `check --update`.
  Built build(const std::string& folder = ".", bool update = false) {
    Built built;
    try {
      const auto project = load_project(folder, "", files);
      const OutputLock lock(*project);
      Workers workers;
      BuildResult result = build_project(*project, workers, {.every_item = update});
      if (update && result.status() == Status::done)
        result.steps.push_back(check_goldens(*project, result, workers, {{}, {"", "", true}}, {}));
      built.removed = result.removed;
      result.steps.push_back({{result.own}});
      for (const Outcome& step : result.steps) note(step, built);
    } catch (const Error& error) {
      built.errors = error.what();
    }
    return built;
  }

  static void note(const Outcome& step, Built& built) {
    for (const ItemOutcome& item : step.items) {
      for (const Error& error : item.errors) built.errors += error.what();
      if (item.ran && !item.trace.written.empty()) built.rebuilt.push_back(item.trace.written.front().path);
    }
  }
};

}  // namespace

TEST(Build, RedoesWhatAChangeReachesAndNothingElse) {
  Game game;
  EXPECT_THAT(game.build().rebuilt, ElementsAre("build/tga/a.tga", "build/tga/b.tga", "/engine/sheet.png"));
  game.draw("art/a.png", test_red);
  EXPECT_THAT(game.build().rebuilt, IsEmpty());
  game.draw("art/b.png", test_blue);
  EXPECT_THAT(game.build().rebuilt, ElementsAre("build/tga/b.tga", "/engine/sheet.png"));
}

TEST(Build, ReadsNoFileWhoseStatIsUnchanged) {
  Game game;
  game.build();
  game.files.take_reads();
  game.build();
  for (const std::string& path : game.files.take_reads()) EXPECT_THAT(path, HasSubstr("scanloom"));
}

TEST(Build, WithNothingToDoReadsTheStampAndNotTheState) {
  Game game;
  game.build();
  game.files.take_reads();
  EXPECT_EQ(game.build().errors, "");
  EXPECT_THAT(game.files.take_reads(),
              ElementsAre("/game/scanloom.json", "/game/build/.scanloom-lock", EndsWith(".stamp")));
}

TEST(Build, SeesThatAnUnchangedFileIsInAnotherPlace) {
  Game game;
  game.draw("one/c.png", test_blue);
  game.files.link("art/more", "../one");
  game.build();
  game.files.rename("one", "two");
  game.files.remove_file("art/more");
  game.files.link("art/more", "../two");
  EXPECT_THAT(game.build().rebuilt, Contains("build/tga/more/c.tga"));
}

TEST(Build, RedoesAStepThatListedAFileWhichAnOutputThenReplaced) {
  Game game;
  game.draw("art/made.tga", test_blue);
  game.files.put("scanloom.json", R"({"steps": [
    {"tool": "atlas", "inputs": "art/*.png", "output": "$out/sheet.png"},
    {"tool": "convert", "inputs": "art/a.png", "output": "art/made.tga"}]})");
  ASSERT_EQ(game.build().errors, "");
  EXPECT_THAT(game.build().rebuilt, ElementsAre("build/sheet.png"));
}

TEST(Build, RemembersARefusalAndKeepsItsOutputs) {
  Game game;
  game.build();
  const auto before = game.files.tree("build");
  game.draw("art/a.bmp", test_blue);
  for (int run = 0; run < 2; ++run) EXPECT_THAT(game.build().errors, HasSubstr("would both write"));
  EXPECT_EQ(game.files.tree("build"), before);
}

TEST(Build, RemovesAStaleOutputOnlyAsItWasLeft) {
  Game game;
  game.draw("art/c.png", test_blue);
  game.build();
  game.files.remove_file("art/b.png");
  game.files.remove_file("art/c.png");
  game.files.put("build/tga/c.tga", "painted over");
  EXPECT_THAT(game.build().removed, ElementsAre("build/tga/b.tga"));
  EXPECT_THAT(game.files.tree("build"), ElementsAre(Key("tga/a.tga"), Key("tga/c.tga")));
}

TEST(Build, WritesThroughNoLinkOntoASource) {
  Game game;
  game.files.link("build/tga/a.tga", "../../art/b.png");
  const auto before = game.files.tree("art");
  EXPECT_THAT(game.build().errors, HasSubstr("would overwrite the input art/b.png"));
  EXPECT_EQ(game.files.tree("art"), before);
}

TEST(Build, WritesThroughAnOutputFolderThatWasMovedAndLinkedBack) {
  for (const std::string moved : {"/game/engine/gfx", "/game/build/gfx"}) {
    Game game;
    game.build();
    game.files.make_folder("engine");
    game.files.rename("build/tga", moved);
    game.files.link("build/tga", moved);
    EXPECT_THAT(game.build().removed, IsEmpty());
    EXPECT_EQ(game.files.link_target("build/tga"), moved);
    game.draw("art/a.png", test_green);
    EXPECT_EQ(game.build().errors, "");
    const auto outputs = game.files.tree(moved);
    EXPECT_EQ(outputs.at("a.tga"), outputs.at("b.tga"));
    EXPECT_THAT(game.build().rebuilt, IsEmpty());
  }
}

TEST(Build, RenamesOutputsAndGoldensWhereCaseIsIgnored) {
  Game game;
  game.files.ignore_case();
  game.draw("art/Cast/Hero.png", test_blue);
  game.build(".", true);
  game.files.rename("art/Cast/Hero.png", "moved.png");
  game.files.remove_empty_folder("art/Cast");
  game.files.make_folder("art/cast");
  game.files.rename("moved.png", "art/cast/hero.png");
  const Built built = game.build(".", true);
  EXPECT_EQ(built.errors, "");
  EXPECT_THAT(built.removed, IsEmpty());
  for (const char* folder : {"build/tga", "golden/tga"})
    EXPECT_THAT(game.files.tree(folder), ElementsAre(Key("a.tga"), Key("b.tga"), Key("cast/hero.tga")));
  EXPECT_THAT(std::string(as_text(game.files.tree("/engine").at("sheet.json"))), HasSubstr("cast/hero"));
  EXPECT_THAT(game.build().rebuilt, IsEmpty());
}

TEST(Build, FindsOutputsThatDifferInCaseAloneWhereThatIsIgnored) {
  for (const bool ignored : {false, true}) {
    Game game;
    if (ignored) game.files.ignore_case();
    game.files.put("scanloom.json",
                   R"({"steps": [{"tool": "convert", "inputs": "art/a.png", "output": "$out/Hero.tga"},
                                                   {"tool": "convert", "inputs": "art/b.png", "output": "$out/hero.tga"}]})");
    for (int build = 0; build < 3; ++build)
      EXPECT_EQ(game.build().errors.find("ignores letter case") != std::string::npos, ignored) << build;
  }
}

TEST(Build, FollowsAProjectThatMoved) {
  Game game;
  game.build();
  game.files.rename("/game", "/renamed");
  game.files.remove_file("/renamed/art/b.png");
  EXPECT_THAT(game.build("/renamed").removed, ElementsAre("build/tga/b.tga"));
}

/// Every write of an update is in turn the last that succeeds. The next run must make all as if none had
/// failed.
TEST(Build, RecoversFromAKillAtEveryWrite) {
  const auto edit = [](Game& game, const std::string& added) {
    game.files.remove_file("art/b.png");
    game.files.remove_file("art/new/c.png");
    game.draw(added, test_blue);
  };
  Game clean;
  edit(clean, "art/d.png");
  ASSERT_EQ(clean.build(".", true).errors, "");

  int writes = 0;
  for (bool killed = true; killed; ++writes) {
    SCOPED_TRACE(writes);
    Game game;
    game.build(".", true);
    edit(game, "art/new/c.png");
    game.files.fail_after(writes);
    game.build(".", true);
    killed = game.files.has_failed();
    game.files.fail_after(-1);
    edit(game, "art/d.png");
    ASSERT_EQ(game.build(".", true).errors, "");
    ASSERT_EQ(game.files.tree("/"), clean.files.tree("/"));
  }
  EXPECT_GT(writes, 20);
}

TEST(Disk, ResolvesDotsAfterALinkAsTheSystemDoes) {
  MemoryFiles files;
  files.put("/far/scenes/s.json", "");
  files.link("scenes", "/far/scenes");
  files.link("gone", "nowhere/file");
  const Disk disk(".", files);
  EXPECT_EQ(disk.resolved("scenes/../art/a.png"), "../far/art/a.png");
  EXPECT_EQ(disk.resolved("plain/../art/a.png"), "art/a.png");
  EXPECT_EQ(disk.real("scenes/s.json"), "/far/scenes/s.json");
  EXPECT_EQ(disk.real("gone"), "/game/nowhere/file");
  EXPECT_EQ(disk.relative("art/a.png", "scenes"), "../../game/art/a.png");
}

TEST(FolderUse, LeavesAloneWhatAnotherRunIsUsing) {
  MemoryFiles files;
  auto other = std::make_unique<Disk>(".", files);
  other->folders().enter("/game/out");
  EXPECT_FALSE(Disk(".", files).folders().remove_if_unused("/game/out"));
  const std::string name = other->folders().temporary_name();
  files.put("out/" + name, "half");
  Disk(".", files).folders().sweep("/game/out");
  EXPECT_THAT(files.tree("out"), Contains(Key(name)));
  other.reset();
  Disk(".", files).folders().sweep("/game/out");
  EXPECT_THAT(files.tree("out"), Not(Contains(Key(name))));
}

}  // namespace scanloom
