#include "cpu/backend.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <variant>

#include "base/busy_clock.hpp"
#include "base/stop.hpp"
#include "cpu/trace_packets.hpp"
#include "kernels/catalogue.hpp"

namespace raytrace::cpu {
namespace {

constexpr std::size_t huge_page = 2 << 20;

struct InstructionSet {
  const char* name;
  int lanes;
  std::int64_t (*trace)(const kernels::Tracing&, int);
};

std::vector<InstructionSet> usable_sets() {
  std::vector<InstructionSet> sets = {{"baseline", 8, trace_baseline}};
#if defined(__x86_64__) && !defined(RAYTRACE_SANITIZED)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi"))
    return sets;
  sets.push_back({"avx2", 16, trace_avx2});
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    sets.push_back({"avx512", 32, trace_avx512});
  }
#endif
  return sets;
}

InstructionSet chosen_set() {
  const std::vector<InstructionSet> sets = usable_sets();
  const char* wanted = std::getenv("RAYTRACE_SIMD");
  if (wanted == nullptr || *wanted == 0) return sets.back();
  for (const InstructionSet& set : sets) {
    if (std::strcmp(set.name, wanted) == 0) return set;
  }
  throw InputError(fmt::format(
      "RAYTRACE_SIMD is '{}', which this CPU does not offer; `raytrace devices` lists those it does",
      wanted));
}

class CpuQueue final : public kernels::Queue {
 public:
  CpuQueue(InstructionSet set, BusyClock& clock) : set_(set), clock_(clock) {}

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const bool large = bytes >= 16 * huge_page;
    if (posix_memalign(&memory, large ? huge_page : 64, bytes) != 0) {
      throw kernels::OutOfMemory(
          fmt::format("out of memory ({} MB more); use fewer --threads or a smaller survey", bytes >> 20U));
    }
    // Rays stride through a large model, which costs fewer address translations in large pages.
    if (large) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void release(void* memory) noexcept override { std::free(memory); }
  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    std::memset(memory, byte, bytes);
  }
  void upload(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }

  std::int64_t trace(const kernels::Tracing& tracing, int count) override {
    const std::lock_guard busy(clock_);
    const std::int64_t steps = set_.trace(tracing, count);
    throw_if_stopped();
    return steps;
  }

  void run(const kernels::Pass& pass, int count) override {
    const auto run_kernel = [count](const auto kernel) {
      constexpr int between_polls = 256;
      for (int first = 0; first < count; first += min(between_polls, count - first)) {
        throw_if_stopped();
        const int end = first + min(between_polls, count - first);
        for (int i = first; i < end; ++i) kernel(i);
      }
    };
    std::visit(run_kernel, pass.kernel);
  }

 private:
  InstructionSet set_;
  BusyClock& clock_;
};

class CpuBackend final : public kernels::Backend {
 public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  std::string name() const override { return "cpu"; }
  std::string detail() const override { return set_.name; }
  kernels::Capacity capacity() const override {
    return {.workers = threads_, .rays_at_once = set_.lanes, .steps_a_batch = 4e6, .shots_a_search = 2};
  }
  std::unique_ptr<kernels::Queue> open_queue() override { return std::make_unique<CpuQueue>(set_, clock_); }
  double trace_seconds() const override { return clock_.seconds(); }

 private:
  InstructionSet set_ = chosen_set();
  int threads_;
  BusyClock clock_;
};

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : usable_sets()) names.emplace_back(set.name);
  return names;
}

std::unique_ptr<kernels::Backend> open_backend(int threads) { return std::make_unique<CpuBackend>(threads); }

}  // namespace raytrace::cpu
