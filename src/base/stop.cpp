#include "base/stop.hpp"

#include <utility>

#include "base/error.hpp"

namespace raytrace {
namespace {

thread_local const StopRequest* lent_request = &never_stop;

}  // namespace

// Not inline, as the SIMD loops include the header and are built without exceptions.
void StopRequest::throw_if_made() const {
  if (made()) throw Interrupted();
}

StopScope::StopScope(const StopRequest& stop) : outer_(std::exchange(lent_request, &stop)) {}

StopScope::~StopScope() { lent_request = outer_; }

const StopRequest& StopScope::current() { return *lent_request; }

}  // namespace raytrace
