// Draws a shader from `raygraph compile -t glsl`, knowing only its manifest. It links nothing of raygraph.
//
//     host NAME.manifest.json              in a window
//     host NAME.manifest.json FIRST.png    saves the picture at time 0 instead
#include <epoxy/gl.h>
// GLFW must follow the OpenGL loader.
#include <GLFW/glfw3.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

using Json = nlohmann::json;
using Path = std::filesystem::path;

static std::string read(const Path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

static GLuint load_program(const Json& manifest, const Path& folder) {
  if (!manifest.at("targets").contains("glsl")) throw std::runtime_error("compile the graph with -t glsl");
  const GLuint program = glCreateProgram();
  for (const Json& entry : manifest.at("targets").at("glsl")) {
    const std::string text = read(folder / entry.at("file").get<std::string>());
    const char* source = text.c_str();
    const GLuint shader = glCreateShader(entry.at("stage") == "vertex" ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked = 0;
  std::array<char, 4096> log{};
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (linked == 0) throw std::runtime_error(std::string("the shaders do not link: ") + log.data());
  glUseProgram(program);
  return program;
}

static void load_texture(const Json& texture, const Path& folder, GLuint program) {
  const std::string role = texture.at("role"), identifier = texture.at("identifier");
  const Path file = folder / texture.at("file").get<std::string>();
  int width = texture.at("width"), height = texture.at("height");
  const int unit = texture.at("binding");
  GLuint name = 0;
  glGenTextures(1, &name);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, name);
  glUniform1i(glGetUniformLocation(program, identifier.c_str()), unit);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTexParameteri(GL_TEXTURE_2D, filter, texture.contains("sampler") ? GL_LINEAR : GL_NEAREST);
  }
  if (role == "data") {
    const std::string floats = read(file);
    if (floats.size() != 4 * sizeof(float) * width * height) throw std::runtime_error(file.string() + " is damaged");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, floats.data());
  } else if (role == "image") {
    stbi_us* texels = stbi_load_16(file.string().c_str(), &width, &height, nullptr, 4);
    if (texels == nullptr) throw std::runtime_error("cannot read " + file.string());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, width, height, 0, GL_RGBA, GL_UNSIGNED_SHORT, texels);
    stbi_image_free(texels);
  } else {
    throw std::runtime_error("this sample binds no " + role + " texture");
  }
}

static void upload_uniforms(const Json& manifest, float width, float height, double time) {
  std::vector<float> block(manifest.at("block_size").get<std::size_t>() / sizeof(float));
  for (const Json& uniform : manifest.at("uniforms")) {
    std::vector<float> value;  // The other roles can stay 0.
    if (uniform.at("role") == "resolution") value = {width, height};
    if (uniform.at("role") == "time") value = {static_cast<float>(time)};
    for (const Json& parameter : manifest.at("parameters")) {
      if (parameter.at("identifier") == uniform.at("identifier")) parameter.at("default").get_to(value);
    }
    const std::size_t first = uniform.at("offset").get<std::size_t>() / sizeof(float);
    for (std::size_t i = 0; i < value.size(); ++i) block.at(first + i) = value[i];
  }
  glBufferData(GL_UNIFORM_BUFFER, manifest.at("block_size"), block.data(), GL_DYNAMIC_DRAW);
}

static void save(const char* file, int width, int height) {
  std::vector<unsigned char> pixels(std::size_t{4} * width * height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  stbi_flip_vertically_on_write(1);  // The shaders' origin is bottom_left.
  if (stbi_write_png(file, width, height, 4, pixels.data(), 0) == 0) throw std::runtime_error("cannot write the PNG");
}

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: host NAME.manifest.json [FIRST.png]");
  const Json manifest = Json::parse(read(argv[1]));
  const Path folder = Path(argv[1]).parent_path();

  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  GLFWwindow* window = glfwCreateWindow(480, 270, "raygraph host", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("cannot open a window with OpenGL 3.3");
  glfwMakeContextCurrent(window);

  const GLuint program = load_program(manifest, folder), binding = manifest.at("block_binding");
  for (const Json& texture : manifest.at("textures")) load_texture(texture, folder, program);
  const std::string block_name = manifest.at("block_name");
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, block_name.c_str()), binding);
  GLuint buffer = 0, no_vertices = 0;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
  glGenVertexArrays(1, &no_vertices);
  glBindVertexArray(no_vertices);

  for (double time = 0; glfwWindowShouldClose(window) == 0; time = glfwGetTime()) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    upload_uniforms(manifest, width, height, time);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (argc > 2) {
      save(argv[2], width, height);
      break;
    }
    glfwSwapBuffers(window);
    glfwPollEvents();
  }
  glfwTerminate();
} catch (const std::exception& error) {
  std::cerr << "host: " << error.what() << '\n';
  return 1;
}
