// libFuzzer's entry point, for the target that SCANLOOM_FUZZ_TARGET names.

#include <cstdlib>

#include "fuzz/driver/targets.hpp"
#include "scanloom/base/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("SCANLOOM_FUZZ_TARGET");
  static const scanloom::FuzzTarget target = scanloom::fuzz_targets().at(name != nullptr ? name : "");
  try {
    target({data, size});
  } catch (const scanloom::Error&) {
    // Refusing the input is the right answer.
  }
  return 0;
}
