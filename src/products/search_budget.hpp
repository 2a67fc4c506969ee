#pragma once

#include "run/pipeline.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::products {

/// A backend as a survey's search uses it. More workers share the same memory.
kernels::Capacity capacity_for_search(const survey::Survey& survey, kernels::Capacity capacity);

/// How the search for arrivals and tables divides a run's memory. None of it decides a result.
struct SearchBudget {
  /// `shots` are those of this process.
  SearchBudget(const survey::Survey& survey, const search::FanSettings& settings,
               const kernels::Capacity& capacity, const run::Memory& memory, std::int64_t shots);

  int workers;
  double queued;          ///< bytes on their way to the writer
  int fans;               ///< shots and phases that a worker searches together
  double table_share;     ///< of a table's columns, that it makes in one search
  double receiver_share;  ///< of the receivers, whose arrivals it finds in one search
  search::SearchRoom room;
  double
      likely_bytes;  ///< on the host, the queue aside; more than the memory if one shot cannot do with that
};

}  // namespace raytrace::products
