#include "scanloom/load/loader.hpp"

#include <algorithm>

#include "scanloom/base/limits.hpp"

namespace scanloom {

std::shared_ptr<const void> Loader::load_once(const std::string& path, const std::string& kind,
                                              const std::function<std::shared_ptr<const void>()>& load) {
  const Key key{path, kind};
  if (const auto found = loaded_.find(key); found != loaded_.end()) return found->second;
  if (auto open = std::ranges::find(loading_, key); open != loading_.end()) {
    std::string chain;
    for (; open != loading_.end(); ++open) chain.append(open->first).append(" -> ");
    throw Error("files refer to each other in a loop: " + chain + path).in(path);
  }
  in_file(path,
          [&] { limits::check(std::ssize(loading_) + 1, limits::nesting, "files referring to files"); });
  loading_.push_back(key);
  try {
    loaded_[key] = load();
  } catch (...) {
    loading_.pop_back();
    throw;
  }
  loading_.pop_back();
  return loaded_[key];
}

}  // namespace scanloom
