#include "base/error.hpp"

namespace raytrace {

Error::Error(const Message& message)
    : std::runtime_error(message.spelt()), message_(std::make_shared<const Message>(message)) {}

}  // namespace raytrace
