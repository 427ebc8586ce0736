// A game's engine, which is a shared library.

#include <scanloom/assets.hpp>

int width_of(const std::string& path) {
  return scanloom::read_image(path).width();
}
