#pragma once

#include <doctest/doctest.h>

/// Equal to within `tolerance` times one more than the larger size.
inline doctest::Approx near(double value, double tolerance) {
  return doctest::Approx(value).epsilon(tolerance);
}
