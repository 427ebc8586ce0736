// A game that reads its built assets through the installed headers.

#include <scanloom/assets.hpp>
#include <scanloom/base/error.hpp>
#include <scanloom/base/version.hpp>
#include <scanloom/model/projection.hpp>

#include <iostream>

int width_of(const std::string& path);

int main(int count, char** arguments) {
  if (count != 2) return 2;
  try {
    const std::string folder = arguments[1];
    const scanloom::Image hero = scanloom::read_image(folder + "/sprites/hero.spr");
    const scanloom::Image picture = scanloom::read_image(folder + "/hero.png");
    std::cout << "Scanloom " << scanloom::version() << ": the hero is " << hero.width() << " pixels wide\n";
    return hero.indexed() && hero.size() == picture.size() && width_of(folder + "/hero.png") == hero.width()
               ? 0
               : 1;
  } catch (const scanloom::Error& error) {
    std::cerr << error.what() << '\n';
    return 3;
  }
}
