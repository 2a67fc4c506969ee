#include "search/front/aimer.hpp"

#include "search/shooting.hpp"

namespace raytrace::search {

std::vector<kernels::Aim3d> Aimer::aim(std::vector<kernels::Target3d>& targets, bool attenuated) {
  if (targets.empty()) return {};
  return shoot_at(targets, kernels::FrontTrials{fans_, settings_.anisotropic},
                  attenuated ? batch_.run.scene.earth3d().layers : nullptr, batch_, settings_, steps_)
      .read();
}

}  // namespace raytrace::search
