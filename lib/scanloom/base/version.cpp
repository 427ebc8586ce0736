#include "scanloom/base/version.hpp"

namespace scanloom {

std::string_view version() {
  return SCANLOOM_VERSION;
}

}  // namespace scanloom
