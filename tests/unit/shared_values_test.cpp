#include "scanloom/workspace/shared_values.hpp"

#include "unit/support.hpp"

namespace scanloom {

TEST(SharedValues, DropsWhatWasUsedLongestAgoToKeepItsBudget) {
  SharedValues shared(10);
  const auto keep = [&](const std::string& key, size_t bytes) {
    shared.keep(key, {std::make_shared<int>(), bytes});
  };
  keep("a", 4);
  keep("b", 4);
  shared.find("a");
  keep("c", 4);
  keep("vast", 11);
  EXPECT_TRUE(shared.find("a") && shared.find("c"));
  EXPECT_FALSE(shared.find("b") || shared.find("vast"));
}

TEST(SharedValues, MakesEachOnceForAllThreadsAndKeepsNoFault) {
  SharedValues shared;
  EXPECT_TRUE(fails_with(
      "damaged", [&] { shared.find_or_make("0", []() -> SharedValues::Value { throw Error("damaged"); }); }));
  std::atomic<int> made = 0;
  Workers(8).for_each(400, [&](size_t task) {
    const auto value = shared.find_or_make(std::to_string(task % 5), [&] {
      ++made;
      return SharedValues::Value{std::make_shared<size_t>(task % 5), 1};
    });
    EXPECT_EQ(*static_cast<const size_t*>(value.get()), task % 5);
  });
  EXPECT_EQ(made, 5);
}

}  // namespace scanloom
