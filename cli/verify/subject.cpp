#include "cli/verify/subject.hpp"

namespace raygraph {

Subject::Kind subject_kind(const std::string& file) {
  if (file.ends_with(manifest_file_name(""))) return Subject::Kind::compiled;
  return file.ends_with(".glsl") ? Subject::Kind::shadertoy : Subject::Kind::graph;
}

CompileResult compile(const Subject& subject, const CompileOptions& options) {
  if (subject.kind == Subject::Kind::graph) return compile_graph(subject.file, subject.text, options);
  if (subject.kind == Subject::Kind::shadertoy)
    return compile_shadertoy(subject.file, subject.text, options, subject.toy);
  return {subject.bundle};
}

}  // namespace raygraph
