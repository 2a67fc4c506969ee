#pragma once

#include <vector>

#include "survey/survey.hpp"

/// The nodes that an inversion solves for. They lie on one lattice over the model, whose spacing is the
/// widest that fits it and is no wider than is asked for. Each formation has its own part of that.
namespace raytrace::survey {

std::vector<model::NodeGrid> node_grids(const model::Model& model, const std::vector<int>& formations,
                                        const Vec<double, 3>& spacing);

/// How many those would have.
double count_nodes(const model::Model& model, const std::vector<int>& formations,
                   const Vec<double, 3>& spacing);

/// Half the distance between neighbouring stations of the picks, unless that makes very many nodes or very
/// few.
double default_node_spacing(const Survey& survey, const std::vector<int>& formations);

/// The spacing of the eikonal solver's lattice for every model of an inversion.
double lattice_spacing_for_inversion(const Survey& start);

/// Whether the survey's model is the outcome of its `invert`, which a lattice of this spacing could serve.
bool is_lattice_of_inversion(const Survey& survey, double spacing);

double likely_jacobian_bytes(const Survey& start);

}  // namespace raytrace::survey
