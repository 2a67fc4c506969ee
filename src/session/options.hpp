#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "run/pipeline.hpp"

/// How a survey is to be traced, as against what is traced.
namespace raytrace::session {

inline constexpr int most_threads = 4096;  // past any machine's cores
inline constexpr double default_checkpoint_seconds = 30;

enum class BackendKind { automatic, cuda, cpu };

struct BackendChoice {
  BackendKind kind = BackendKind::automatic;
  std::optional<int> device;    ///< the GPU's number
  int local_rank = 0;           ///< without a `device`, ranks that share a machine take its GPUs in turn
  std::string instruction_set;  ///< one of cpu::instruction_sets(); empty for the widest
};

struct Options {
  BackendChoice backend;
  run::Memory memory;
  result::Shard shard;
  run::Progress progress;  ///< if set, it is called after each batch, on the thread that asked for the run
};

struct FileOptions {
  std::filesystem::path path;
  bool force = false;  ///< replace whatever is there, once the new result is whole
  double checkpoint_seconds = default_checkpoint_seconds;
};

/// "auto", "cuda" or "cpu". Throws InputError.
BackendKind parse_backend(std::string_view name);

/// "256M", "1.5 GiB" or a number of bytes; the multiples are binary, as Slurm's are. "auto" is the
/// default. Throws InputError.
run::Memory parse_memory(std::string_view size);

/// Throws InputError for a choice that contradicts itself, or threads that cannot be had.
void check(const BackendChoice& choice, int threads);

}  // namespace raytrace::session
