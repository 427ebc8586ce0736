#include <atomic>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/json_field.hpp"
#include "scanloom/base/workers.hpp"
#include "scanloom/jobs/options.hpp"
#include "scanloom/os/process.hpp"
#include "unit/support.hpp"

namespace scanloom {

TEST(Hash, IsTheSameWholeOrInPieces) {
  const Image noise = noise_image({5000, 1}, PixelKind::grey, 1);
  for (const size_t size : {0, 1, 17, 240, 241, 1024, 1025, 5000}) {
    const ByteView bytes = noise.bytes().first(size);
    Hasher pieces;
    pieces.add(bytes.first(size / 3));
    pieces.add(bytes.subspan(size / 3));
    EXPECT_EQ(pieces.result().hex(), hash_of(bytes).hex()) << size;
  }
}

TEST(Json, KeepsOrderAndEscapesText) {
  const Json document =
      Json::parse(as_bytes("\xEF\xBB\xBF// mine\r\n{\"z\": [1, 2.5], \"a\": \"\\\"<\\n\"}"));
  EXPECT_EQ(Json::parse(as_bytes(document.dump())).dump_line(), document.dump_line());
  EXPECT_EQ(JsonField(document).members()[0].key(), "z");
  EXPECT_EQ(JsonField(document)["a"].text(), "\"<\n");
}

TEST(Json, EmptiesOnlyTheUnwantedArrays) {
  const std::string_view text = R"({"a": [{"a": [1], "b": [[2]]}], "b": [{"a": 3}, [4], {"a": {"c": [5]}}]})";
  EXPECT_EQ(Json::parse_without(as_bytes(text), "a").dump_line(),
            R"({"a": [], "b": [{"a": 3}, [4], {"a": {"c": [5]}}]})");
}

TEST(Json, RefusesWhatCouldBeMisread) {
  EXPECT_TRUE(fails_with("\"a\"", [] { Json::parse(as_bytes(R"({"a": 1, "a": 2})")); }));
  EXPECT_TRUE(fails_with("line 2", [] { Json::parse(as_bytes("{\n\"a\": 1,}")); }));
  EXPECT_TRUE(
      fails_with("128", [] { Json::parse(as_bytes(std::string(129, '[') + std::string(129, ']'))); }));
}

TEST(JsonField, NeverNarrows) {
  const Json document = Json::parse(as_bytes(R"({"at": [300, 1.9, "7", 18446744073709551615, 7.0]})"));
  const std::vector<JsonField> items = JsonField(document)["at"].items();
  for (size_t i = 0; i < 4; ++i) {
    EXPECT_TRUE(fails_with("at[" + std::to_string(i) + "]", [&] { return items[i].integer(-1, 255); }));
  }
  EXPECT_EQ(items[4].integer(0, 255), 7);
}

TEST(JsonField, RefusesALaterVersion) {
  const Json document = Json::parse(as_bytes(R"({"version": 2, "new": 1})"));
  EXPECT_TRUE(fails_with("version", [&] { JsonField(document).allow_document_keys({}); }));
}

TEST(Options, ValuesAreDecimalAndInRange) {
  EXPECT_EQ(Options::integer_value("010", 0, 99), 10);
  EXPECT_EQ(Options::size_value("16X8"), (Size{16, 8}));
  EXPECT_EQ(Options::point_value("-3, 4"), (Point{-3, 4}));
  EXPECT_THROW(Options::integer_value("100", 0, 99), Error);
  EXPECT_THROW(Options::size_value("0x8"), Error);
  EXPECT_THROW(Options::rect_value("1,2,3"), Error);
}

TEST(Workers, NestedLoopsRunEveryTaskOnce) {
  Workers workers(4);
  std::vector<std::atomic<int>> runs(400);
  workers.for_each(
      20, [&](size_t row) { workers.for_each(20, [&](size_t column) { ++runs[row * 20 + column]; }); });
  for (const std::atomic<int>& count : runs) EXPECT_EQ(count, 1);
}

TEST(Workers, AThreadStartedAsideMayUseEveryProcessor) {
  int allowed = 0;
  start_thread_aside([&] { allowed = processor_count(); }).join();
  EXPECT_EQ(allowed, processor_count());
}

TEST(Workers, TheFirstFaultIsTheOneReported) {
  for (const int count : {1, 4}) {
    EXPECT_TRUE(fails_with("task 7.", [&] {
      Workers(count).for_each(100, [](size_t task) {
        if (task >= 7) throw Error("task " + std::to_string(task) + ".");
      });
    }));
  }
}

}  // namespace scanloom
