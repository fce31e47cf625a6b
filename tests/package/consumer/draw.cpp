// Prints a PNG file of the manifest that it is given.
#include <iostream>
#include <raygraph/device.hpp>

int main(int, char** argv) {
  raygraph::Renderer renderer = raygraph::Device::open(raygraph::Api::gl).load(raygraph::load_bundle(argv[1]));
  std::cout << raygraph::encode_png(renderer.draw({64, 36}));
}
