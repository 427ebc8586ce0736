#include "scanloom/base/diagnostics.hpp"

#include <algorithm>

namespace scanloom {

void Diagnostics::warn(std::string message) {
  constexpr size_t most_shown = 200;
  const std::lock_guard lock(mutex_);
  if (warnings_.size() > most_shown || std::ranges::count(warnings_, message) > 0) return;
  warnings_.push_back(warnings_.size() < most_shown ? std::move(message) : "further warnings are left out");
}

void Diagnostics::add(const Diagnostics& other) {
  needs_ |= other.needs();
  for (std::string& warning : other.warnings()) warn(std::move(warning));
}

void Diagnostics::add_for_file(const std::string& file, const Diagnostics& other) {
  needs_ |= other.needs();
  for (std::string& warning : other.warnings()) warn(std::move(warning.insert(0, file + ": ")));
}

std::vector<std::string> Diagnostics::warnings() const {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

}  // namespace scanloom
