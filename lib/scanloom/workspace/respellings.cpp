#include "scanloom/workspace/respellings.hpp"

namespace scanloom {

void Respellings::add(const std::string& place) {
  by_identity_.emplace(disk_.stat(place).identity(), place);
}

std::optional<std::string> Respellings::old_spelling(const Output& output) const {
  if (output.stat.kind != FileKind::file) return std::nullopt;
  for (auto [old, end] = by_identity_.equal_range(output.stat.identity()); old != end; ++old) {
    if (disk_.is_respelling(old->second, output.place)) return old->second;
  }
  return std::nullopt;
}

}  // namespace scanloom
