#pragma once

#include <string>

#include "store/file.hpp"

namespace raytrace::store {

/// Who holds a lock, as its file says. All is empty if the holder has not said so yet.
struct LockOwner {
  std::string host;
  std::string process;
  std::string started;  ///< tells the process from a later one with its number

  static LockOwner this_process();
  static LockOwner named_in(const File& file);
  void write_to(const File& file) const;

  /// Only then can it be looked up.
  bool is_on_this_host() const;
  bool is_running() const;
  /// For messages.
  std::string name() const;
};

}  // namespace raytrace::store
