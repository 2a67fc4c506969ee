#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace raytrace {
namespace {

std::atomic<int> thread_limit = 0;

}  // namespace

int available_cores() {
  cpu_set_t given;
  if (sched_getaffinity(0, sizeof given, &given) == 0) return CPU_COUNT(&given);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void limit_threads(int most) { thread_limit = most; }

void parallel_for(std::int64_t count, std::int64_t grain,
                  const std::function<void(std::int64_t, std::int64_t)>& work) {
  const int most = thread_limit > 0 ? thread_limit.load() : available_cores();
  const std::int64_t parts = std::clamp<std::int64_t>(count / std::max<std::int64_t>(grain, 1), 1, most);
  std::vector<std::exception_ptr> failures(parts);
  const auto run = [&](std::int64_t part) {
    try {
      work(count * part / parts, count * (part + 1) / parts);
    } catch (...) {
      failures[part] = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (std::int64_t part = 1; part < parts; ++part) threads.emplace_back(run, part);
    run(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace raytrace
