/* Loads an SPR sprite and its 6-bit PAL, and draws the sprite on a checkerboard.
 *
 *     cc spr.c -o spr && ./spr walk1.spr game.pal > walk1.ppm
 */
#include <stdio.h>

typedef struct {
  int width, height;
  unsigned char pixels[255 * 255]; /* Palette indices by rows. 0 is transparent. */
} Sprite;

static int read_sprite(FILE* file, Sprite* sprite) {
  sprite->width = getc(file);
  sprite->height = getc(file);
  if (sprite->width < 1 || sprite->height < 1) return 0;
  return fread(sprite->pixels, (size_t)sprite->width * (size_t)sprite->height, 1, file) == 1;
}

/* The VGA takes the 6-bit values as they are. Any other display needs them widened. */
static int read_palette(FILE* file, unsigned char rgb[768]) {
  int i;
  if (fread(rgb, 768, 1, file) != 1) return 0;
  for (i = 0; i < 768; ++i) rgb[i] = (unsigned char)(rgb[i] << 2 | rgb[i] >> 4);
  return 1;
}

int main(int argc, char** argv) {
  static const unsigned char squares[2][3] = {{96, 96, 96}, {128, 128, 128}};
  static Sprite sprite;
  unsigned char rgb[768];
  FILE* spr = argc == 3 ? fopen(argv[1], "rb") : NULL;
  FILE* pal = argc == 3 ? fopen(argv[2], "rb") : NULL;
  int x, y;
  if (!spr || !pal || !read_sprite(spr, &sprite) || !read_palette(pal, rgb)) {
    fputs("usage: spr SPRITE.spr PALETTE.pal > PICTURE.ppm\n", stderr);
    return 1;
  }
  printf("P6\n%d %d\n255\n", sprite.width, sprite.height);
  for (y = 0; y < sprite.height; ++y) {
    for (x = 0; x < sprite.width; ++x) {
      const int index = sprite.pixels[y * sprite.width + x];
      fwrite(index ? &rgb[3 * index] : squares[(x / 4 + y / 4) % 2], 3, 1, stdout);
    }
  }
  return 0;
}
