#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "tool.hpp"

std::optional<std::string> read_file(const std::string& name) {
  const std::ifstream file(std::filesystem::path(std::u8string(name.begin(), name.end())), std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const std::string& name, std::string_view bytes) { std::ofstream(name, std::ios::binary) << bytes; }

void check(HRESULT result, std::string_view what) {
  if (SUCCEEDED(result)) return;
  std::ostringstream message;
  message << "could not " << what << ": 0x" << std::hex << result;
  throw std::runtime_error(message.str());
}

int main() try {
  std::vector<Command> drawing;
  std::ifstream commands("commands");
  for (std::string line; std::getline(commands, line);) {
    Command command;
    std::istringstream fields(line);
    for (std::string field; std::getline(fields, field, '\t');) command.push_back(field);
    if (command.at(0) == "fxc" || command.at(0) == "dxc") {
      compile(command);
    } else {
      drawing.push_back(command);
    }
  }
  if (!drawing.empty()) draw(drawing);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
