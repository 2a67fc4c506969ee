#include "ranks.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "store/shard.hpp"

namespace raytrace::app {
namespace {

/// The variables in which a launcher tells each process its place.
struct Launcher {
  const char* rank;
  const char* size;
  const char* local_rank;
};

// MPI comes first: inside a Slurm job mpirun starts its own helpers with srun, whose variables the ranks
// inherit. A batch shell has SLURM_PROCID and SLURM_NTASKS too, but only a step has SLURM_STEP_NUM_TASKS.
constexpr Launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},  // MPICH and Intel MPI
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_RANK"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"}};

std::optional<std::int64_t> variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? text::parse_integer(value) : std::nullopt;
}

bool is_active(const Launcher& launcher) { return variable(launcher.rank) && variable(launcher.size); }

}  // namespace

result::Shard shard_named(const std::string& text) {
  if (text != "auto" && text.find('/') == std::string::npos)
    throw InputError(fmt::format("--shard {}: expected K/N, such as 0/8, or auto", text::excerpt(text)));
  if (text != "auto") return store::parse_shard(text);
  for (const Launcher& launcher : launchers) {
    if (is_active(launcher))
      return store::parse_shard(fmt::format("{}/{}", *variable(launcher.rank), *variable(launcher.size)));
  }
  throw InputError(
      "--shard auto: this process was not started by srun or mpirun; in a job array, write --shard "
      "$SLURM_ARRAY_TASK_ID/N");
}

std::optional<int> local_rank() {
  for (const Launcher& launcher : launchers) {
    if (!is_active(launcher)) continue;
    const auto rank = variable(launcher.local_rank);
    if (rank && *rank >= 0 && *rank < store::most_shards) return static_cast<int>(*rank);
  }
  return std::nullopt;
}

}  // namespace raytrace::app
