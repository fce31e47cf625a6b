// All that the runtime asks of the operating system. Another system needs another implementation of this file only.
#pragma once

#include <memory>

#include "raygraph/device.hpp"

namespace raygraph {

/// An OpenGL or OpenGL ES context with no window.
class GlContext {
 public:
  virtual ~GlContext() = default;

  /// Does nothing if it is current already. False if the context is lost.
  virtual bool make_current() noexcept = 0;

  /// Leaves it current on no thread, so that another can take it.
  virtual void release() noexcept = 0;
};

/// Opens one on a GPU if it can, and leaves it current.
std::unique_ptr<GlContext> open_gl_context(Api api);

void set_environment_variable(const char* name, const char* value);

}  // namespace raygraph
