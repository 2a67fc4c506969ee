#pragma once

#include "result/memory_sink.hpp"
#include "survey/residuals.hpp"

namespace raytrace::invert {

/// Matches picks to a result's /arrivals.
inline survey::Matcher match_picks(const survey::Picks& picks, const result::MemoryResult& traced) {
  const auto shots = traced.at("arrivals/shot").as<std::int32_t>();
  const auto receivers = traced.at("arrivals/receiver").as<std::int32_t>();
  const auto phases = traced.at("arrivals/phase").as<std::uint16_t>();
  const auto times = traced.at("arrivals/t").as<double>();
  survey::Matcher matcher(picks);
  for (std::size_t i = 0; i < times.size(); ++i) matcher.add(shots[i], receivers[i], phases[i], times[i]);
  return matcher;
}

}  // namespace raytrace::invert
