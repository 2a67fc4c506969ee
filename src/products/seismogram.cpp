#include "products/seismogram.hpp"

namespace raytrace::products {

Synthesizer::Synthesizer(const survey::Seismograms& settings) {
  if (settings.wavelet.kind == survey::Wavelet::Kind::ricker) {
    ricker_.emplace(settings);
  } else {
    spectral_.emplace(settings);
  }
}

void Synthesizer::add(std::span<const Pulse> pulses, std::span<float> trace) const {
  if (ricker_) ricker_->add(pulses, trace);
  if (spectral_) spectral_->add(pulses, trace);
}

}  // namespace raytrace::products
