#pragma once

#include <memory>
#include <stdexcept>

#include "base/message.hpp"

namespace raytrace {

/// A failure that a user can mend. A front end shows `message().spelt(its_spelling)`; what() is the same in
/// plain words.
class Error : public std::runtime_error {
 public:
  explicit Error(const Message& message);

  const Message& message() const { return *message_; }

 private:
  std::shared_ptr<const Message> message_;  ///< shared, as copying an exception must not throw
};

/// A bad survey, input file or setting, or a refusal to overwrite.
/// The message names the place, the offending value and the remedy.
struct InputError : Error {
  using Error::Error;
};

/// A failure while running (disk, GPU).
struct RunError : Error {
  using Error::Error;
};

/// An allocation on a backend failed, which a smaller batch may mend.
struct OutOfMemory : RunError {
  using RunError::RunError;
};

/// The work gave way to a StopRequest.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("stopped on request") {}
};

}  // namespace raytrace
