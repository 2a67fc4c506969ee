#include "cpu/backend.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <variant>

#include "base/busy_clock.hpp"
#include "base/stop.hpp"
#include "cpu/engine.hpp"
#include "cpu/sweep.hpp"
#include "kernels/engines.hpp"
#include "kernels/passes.hpp"

namespace raytrace::cpu {
namespace {

constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t cache_line = 64;
constexpr double steps_a_batch = 4e6;  ///< about a twentieth of a second
/// Two shots' rounds together keep the lanes full; more would only push each other out of the cache.
constexpr int shots_a_search = 2;

struct InstructionSet {
  const char* name;
  int lanes;  ///< of float32
  std::int64_t (*trace)(const kernels::Tracing&, int count, const StopRequest&);
  void (*sweep)(const kernels::Sweep&, const StopRequest&);
};

template <Instructions Set>
std::int64_t trace_with(const kernels::Tracing& tracing, int count, const StopRequest& stop) {
  constexpr auto engines = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{&trace_on_engine<Set, Index>...};
  }
  (std::make_index_sequence<std::variant_size_v<kernels::AnyEngine>>());
  return engines[tracing.engine.index()](tracing, count, stop);
}

template <Instructions Set>
InstructionSet instruction_set(const char* name, int lanes) {
  return {name, lanes, trace_with<Set>, sweep_with<Set>};
}

std::vector<InstructionSet> usable_sets() {
  std::vector<InstructionSet> sets = {instruction_set<Instructions::baseline>("baseline", 4)};
#ifdef RAYTRACE_WIDE_SIMD
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi"))
    return sets;
  sets.push_back(instruction_set<Instructions::avx2>("avx2", 8));
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    sets.push_back(instruction_set<Instructions::avx512>("avx512", 16));
  }
#endif
  return sets;
}

InstructionSet set_named(const std::string& name) {
  const std::vector<InstructionSet> sets = usable_sets();
  for (const InstructionSet& set : sets) {
    if (set.name == name) return set;
  }
  throw InputError(fmt::format("this CPU does not offer the instruction set '{}'", name));
}

class CpuQueue final : public kernels::Queue {
 public:
  CpuQueue(InstructionSet set, BusyClock& clock, const StopRequest& stop)
      : set_(set), clock_(clock), stop_(stop) {}

  /// Not posix_memalign, whose blocks do not fit the holes that their like have left (glibc bug 14581), so
  /// that the heap grows from batch to batch. The block's own address is kept just before the aligned one.
  void* allocate(std::size_t bytes) override {
    const bool large = bytes >= 16 * huge_page;
    const std::size_t alignment = large ? huge_page : cache_line;
    std::size_t room = bytes + alignment;
    auto* block = static_cast<void**>(std::malloc(sizeof(void*) + room));
    if (block == nullptr) {
      throw OutOfMemory(
          fmt::format("out of memory ({} MB more); use fewer threads or a smaller survey", bytes >> 20U));
    }
    void* memory = block + 1;
    std::align(alignment, bytes, memory, room);
    static_cast<void**>(memory)[-1] = block;
    // Rays stride through a large model, which costs fewer address translations in large pages.
    if (large) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void release(void* memory) noexcept override {
    if (memory != nullptr) std::free(static_cast<void**>(memory)[-1]);
  }
  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    std::memset(memory, byte, bytes);
  }
  void upload(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void finish() override {}

  std::int64_t trace(const kernels::Tracing& tracing, int count) override {
    const std::lock_guard busy(clock_);
    const std::int64_t steps = set_.trace(tracing, count, stop_);
    stop_.throw_if_made();
    return steps;
  }

  void run(const kernels::Pass& pass, int count) override {
    const auto run_kernel = [this, count](const auto kernel) {
      constexpr int between_polls = 256;
      for (int first = 0; first < count; first += min(between_polls, count - first)) {
        stop_.throw_if_made();
        const int end = first + min(between_polls, count - first);
        for (int i = first; i < end; ++i) kernel(i);
      }
    };
    std::visit(run_kernel, pass.kernel);
  }

  void sweep(const kernels::Sweep& sweep) override {
    const std::lock_guard busy(clock_);
    set_.sweep(sweep, stop_);
    stop_.throw_if_made();
  }

 private:
  InstructionSet set_;
  BusyClock& clock_;
  const StopRequest& stop_;
};

class CpuBackend final : public kernels::Backend {
 public:
  CpuBackend(int threads, InstructionSet set) : set_(set), threads_(threads) {}

  std::string name() const override { return "cpu"; }
  std::string detail() const override { return set_.name; }
  kernels::Capacity capacity() const override {
    return {.workers = threads_,
            .rays_at_once = 2 * set_.lanes,  // a loop has two packets
            .steps_a_batch = steps_a_batch,
            .shots_a_search = shots_a_search,
            .sources_a_sweep = set_.lanes};
  }
  std::unique_ptr<kernels::Queue> open_queue(const StopRequest& stop) override {
    return std::make_unique<CpuQueue>(set_, clock_, stop);
  }
  double trace_seconds() const override { return clock_.seconds(); }

 private:
  InstructionSet set_;
  int threads_;
  BusyClock clock_;
};

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : usable_sets()) names.emplace_back(set.name);
  return names;
}

std::unique_ptr<kernels::Backend> open_backend(int threads, const std::string& instruction_set) {
  return std::make_unique<CpuBackend>(threads, set_named(instruction_set));
}

}  // namespace raytrace::cpu
