#pragma once

/// Numbers as a user would type them, for defaults and remedies. All are positive.
namespace raytrace {

/// The largest of 1, 2 or 5 times a power of ten that is not above `value`.
double down_to_round(double value);

double up_to_two_digits(double value);
double down_to_two_digits(double value);
/// The number of two digits after one that has two: 1.3 after 1.2, and 110 after 100.
double next_of_two_digits(double value);

}  // namespace raytrace
