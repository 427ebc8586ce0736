#pragma once

// A GoogleTest matcher. It is all in this header, so the library itself does not depend on GoogleTest.
//   EXPECT_THAT(scanloom::render("title.json"), scanloom::MatchesGolden("golden/title.png"));

#include <gmock/gmock.h>

#include <ostream>
#include <string>
#include <utility>

#include "scanloom/base/error.hpp"
#include "scanloom/compare.hpp"

namespace scanloom {

/// Keeps GoogleTest from printing a picture as bytes.
inline void PrintTo(const Image& image, std::ostream* out) {
  *out << "a picture of " << image.width() << 'x' << image.height();
}

class GoldenMatcher {
 public:
  using is_gtest_matcher = void;

  GoldenMatcher(std::string path, CompareRules rules) : path_(std::move(path)), rules_(std::move(rules)) {}

  bool MatchAndExplain(const Image& actual, std::ostream* out) const {
    const CompareResult result = check_golden(actual, path_, rules_);
    if (out != nullptr) *out << '\n' << result.message;
    return result.same;
  }
  void DescribeTo(std::ostream* out) const { *out << "matches the golden " << path_; }
  void DescribeNegationTo(std::ostream* out) const { *out << "differs from the golden " << path_; }

 private:
  std::string path_;
  CompareRules rules_;
};

/// Matches an Image as check_golden does. SCANLOOM_UPDATE=1 in the environment accepts it.
inline GoldenMatcher MatchesGolden(std::string path, CompareRules rules = {}) {
  return {std::move(path), std::move(rules)};
}

}  // namespace scanloom

namespace testing {

/// Not(MatchesGolden(...)) would replace the golden on an update. Use scanloom::compare_images.
void Not(const scanloom::GoldenMatcher&) = delete;

}  // namespace testing
