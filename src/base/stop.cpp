#include "base/stop.hpp"

#include "base/error.hpp"

namespace raytrace {

// Not inline, as the SIMD loops include the header and are built without exceptions.
void StopRequest::throw_if_made() const {
  if (made()) throw Interrupted();
}

}  // namespace raytrace
