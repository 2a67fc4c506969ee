#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "kernels/catalogue.hpp"
#include "survey/survey.hpp"
#include "trace/buffer.hpp"

namespace raytrace::trace {

/// A survey's model and phases where a backend's kernels can reach them, in the survey's precision.
/// All workers share it.
class Scene {
 public:
  /// The survey and the backend must outlive the scene.
  Scene(const survey::Survey& survey, kernels::Backend& backend, bool also_in_double);

  /// A job in the fastest medium that can carry it, for rays that stop by `longest_time`.
  template <class Job>
  kernels::Tracing tracing(const Job& job, double longest_time) const {
    const auto& media = std::get<Media<typename Job::State::Number>>(media_);
    return {media.simple ? kernels::AnyMedium(*media.simple) : kernels::AnyMedium(media.layered), job,
            survey_.trace.step, longest_time / survey_.trace.step + 1};
  }

  /// The model's blocks, for their q; null if nothing attenuates.
  const physics::Block<double>* attenuating_blocks() const;

 private:
  template <class T>
  struct Media {
    physics::LayeredMedium<T> layered = {};
    std::optional<physics::SimpleMedium<T>> simple;
  };

  template <class T>
  class Builder;

  template <class T>
  T* keep(Buffer<T> buffer);
  const void* place_grid(const physics::Field<double>& grid);
  const physics::Phase* place_phases();

  const survey::Survey& survey_;
  bool in_host_memory_;
  std::unique_ptr<kernels::Queue> queue_;
  std::vector<std::shared_ptr<void>> buffers_;
  std::map<const void*, const void*> grids_;  ///< host address to kernels' address
  std::tuple<Media<float>, Media<double>> media_;
};

/// The scales of the waves that a survey's phases use.
model::Scales scales_of(const survey::Survey& survey);

}  // namespace raytrace::trace
