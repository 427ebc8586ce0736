#pragma once

#include <map>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/workers.hpp"
#include "scanloom/workspace/files.hpp"

namespace scanloom {

/// Turns files into values for one batch item: it names the file in errors and warnings, loads what is
/// referred to twice only once, and finds loops. The load_* functions of this folder are built on it.
class Loader {
 public:
  Loader(Files& item_files, Diagnostics& item_diagnostics, Workers& pool)
      : files(item_files), diagnostics(item_diagnostics), workers(pool) {}

  /// Returns `parser(bytes, warnings)` for a file's Bytes, which the parser may keep. Safe from any thread.
  template <typename Parser>
  auto parse(const std::string& path, Parser&& parser) {
    Bytes bytes = files.read(path);
    Diagnostics warnings;
    auto value = in_file(path, [&] { return parser(std::move(bytes), warnings); });
    diagnostics.add_for_file(path, warnings);
    return value;
  }

  /// Returns `load()`, a T or a pointer to one, the first time that a T is asked of `path`, and the same
  /// value after. Asking from inside `load` is an Error that shows the loop. `variant` tells apart loads with
  /// different options. For one thread only.
  template <typename T, typename Load>
  std::shared_ptr<const T> once(const std::string& path, Load&& load, const std::string& variant = "") {
    return std::static_pointer_cast<const T>(load_once(path, typeid(T).name() + variant, [&] {
      if constexpr (std::is_same_v<decltype(load()), T>) {
        return std::make_shared<const T>(load());
      } else {
        return load();
      }
    }));
  }

  Files& files;
  Diagnostics& diagnostics;
  Workers& workers;

 private:
  using Key = std::pair<std::string, std::string>;

  std::shared_ptr<const void> load_once(const std::string& path, const std::string& kind,
                                        const std::function<std::shared_ptr<const void>()>& load);

  std::map<Key, std::shared_ptr<const void>> loaded_;
  std::vector<Key> loading_;
};

}  // namespace scanloom
