# Run as a script: writes OUTPUT, a C++ file that holds every node file under NODES.
file(GLOB files RELATIVE ${NODES} ${NODES}/*/*.json)
set(entries "")
foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH category)
  cmake_path(GET file STEM name)
  file(READ ${NODES}/${file} text)
  string(APPEND entries "      {\"${category}\", \"${name}\", R\"node(${text})node\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/nodes/node_type.hpp\"

std::span<const raygraph::NodeFile> raygraph::node_files() {
  static constexpr NodeFile files[] = {
${entries}  };
  return files;
}
")
