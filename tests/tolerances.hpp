#pragma once

// Tolerances that several files share, as shares of the value or of 1. A double's last place is 2e-16.

inline constexpr double last_places = 1e-15;       ///< an operation or two in double
inline constexpr double formula_rounding = 1e-14;  ///< a formula of dozens of them
inline constexpr double sum_rounding = 1e-13;      ///< a transform, or a root that is put back in its formula
inline constexpr double fit_rounding = 1e-12;      ///< a spline's or an axis's fit, or terms that cancel
inline constexpr double one_float_rounding = 1e-7;  ///< a single rounding to float, which is at most 6e-8
inline constexpr double float_rounding = 1e-6;      ///< several of those
