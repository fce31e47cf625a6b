#include "cli/verify/subject.hpp"

namespace raygraph {

CompileResult compile(const Subject& subject, const CompileOptions& options) {
  if (subject.kind == Subject::Kind::graph) return compile_graph(subject.file, subject.text, options);
  if (subject.kind == Subject::Kind::shadertoy)
    return compile_shadertoy(subject.file, subject.text, options, subject.toy);
  return {subject.bundle};
}

}  // namespace raygraph
