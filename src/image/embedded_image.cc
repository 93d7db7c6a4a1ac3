#include "src/runtime/image.h"

extern "C" const char gyre_image_start[];
extern "C" const char gyre_image_end[];

namespace gyre {

const Image& EmbeddedImage() {
  static const Image image(std::string_view(&gyre_image_start[0], &gyre_image_end[0]));
  return image;
}

}  // namespace gyre
