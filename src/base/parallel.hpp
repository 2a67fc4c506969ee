#pragma once

#include <cstdint>
#include <functional>

namespace raytrace {

/// The cores that this process was given, which under a batch system are fewer than the machine's.
int available_cores();

/// Calls work(begin, end) on ranges that together make [0, count), one a thread and none shorter than
/// `grain` unless it is the only one. Passes on the exception of the lowest range that throws.
void parallel_for(int threads, std::int64_t count, std::int64_t grain,
                  const std::function<void(std::int64_t begin, std::int64_t end)>& work);

}  // namespace raytrace
