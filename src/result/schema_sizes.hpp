#pragma once

#include <cstdint>

#include "survey/survey.hpp"

/// Guesses at sizes that only tracing tells. They set the announced size of a result and its chunks.
namespace raytrace::result {

/// How many rows a dataset is likely to get, and about the most it can.
struct RowGuess {
  double likely = 0;
  double most = 0;
};

RowGuess guess_arrivals(const survey::Survey& survey, std::int64_t shots);

/// Samples along so many rays.
RowGuess guess_samples(const survey::Survey& survey, const survey::Paths& paths, const RowGuess& rays);

/// Cells crossed by so many rays.
RowGuess guess_crossings(const survey::Mesh& edges, const RowGuess& rays);

}  // namespace raytrace::result
