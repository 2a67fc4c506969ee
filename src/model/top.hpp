#pragma once

#include <vector>

#include "model/curve_piece.hpp"
#include "model/model.hpp"

/// Making and comparing the tops of layers. Each covers x from 0 to the model's width exactly.
namespace raytrace::model {

enum class Shape { spline, linear };

Top flat_top(double depth, double width);

/// Through two or more nodes whose x rise strictly and span the width. The spline is not-a-knot: a line
/// through two nodes and a parabola through three.
Top top_through(const std::vector<double>& x, const std::vector<double>& z, Shape shape, double width);

/// The same with a slope at each node.
Top top_through(const std::vector<HermiteEnd>& nodes, double width);

/// Of pieces that follow each other and span the width.
Top top_from(const std::vector<CurvePiece>& pieces, double width);

/// Follows whichever is deeper at each x.
Top deeper_of(const Top& a, const Top& b);

inline double depth_at(const Top& top, double x) { return physics::depth_at(top.view(), x).value; }
/// The polynomial that holds between `left` and `right`, which no join may part.
CurvePiece piece_over(const Top& top, double left, double right);
Range depths_of(const Top& top);

/// From 0 to the width: every x at which a piece of one of the tops ends, and those of `more`.
/// Those that differ only by rounding count once.
std::vector<double> joins_of(const std::vector<const Top*>& tops, std::vector<double> more = {});

/// lower - upper, piece by piece.
std::vector<CurvePiece> gaps_between(const Top& upper, const Top& lower);

/// Where `lower` is least far below `upper`. A negative gap means that they cross.
struct Thickness {
  double x, size;
};
Thickness least_thickness(const Top& upper, const Top& lower);

}  // namespace raytrace::model
