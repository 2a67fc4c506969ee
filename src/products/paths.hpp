#pragma once

#include <cstdint>
#include <string>

#include "kernels/rays/end_job.hpp"
#include "run/ray_set.hpp"

namespace raytrace::products {

/// Which paths to write, and where.
struct PathRequest {
  const survey::Paths& paths;
  std::string owner;  ///< the group of path_start and path_count
  std::string group;  ///< the group of the samples
};

/// Traces rays, appends their paths and fills `ends`, if that is set. Returns the steps that they took.
template <class T, int D>
std::int64_t trace_paths(const run::Batch& batch, const run::RaySet<D>& rays, const PathRequest& request,
                         const kernels::Ends<T, D>& ends);

/// About the most samples that a ray has.
double samples_a_ray(const survey::Survey& survey, const survey::Paths& paths);

}  // namespace raytrace::products
