#pragma once

// What to do with an Error on its way up.

#include <optional>

#include "scanloom/base/error.hpp"

namespace scanloom {

/// Calls `work`, and keeps the first Error in `fault`.
template <typename Work>
void keeping_fault(std::optional<Error>& fault, Work&& work) {
  try {
    work();
  } catch (const Error& error) {
    if (!fault) fault = error;
  }
}

/// Calls `work`, naming `place` in any Error.
template <typename Work>
decltype(auto) at_place(const std::string& place, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw error.at(place);
  }
}

}  // namespace scanloom
