#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>

namespace raytrace::invert {

/// A value for each unknown, unless its name says otherwise.
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;
using SparseMatrix = Eigen::SparseMatrix<double>;

}  // namespace raytrace::invert
