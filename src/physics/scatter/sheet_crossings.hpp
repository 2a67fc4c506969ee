#pragma once

#include "math/cubic.hpp"
#include "physics/laws/sheet.hpp"

/// Snell's law in transversely isotropic rock.
namespace raytrace::physics {

/// Where the line of slownesses `tangential + q normal` passes through a level of a sheet, by rising q. The
/// ray leaves against the normal where the line goes in, and along it where the line comes out.
///
/// Those of P and SV together are the roots of a quartic, the Christoffel determinant. It has at most one
/// between two of its extrema, and there the wave's own level tells whose that is.
template <int D>
class SheetCrossings {
 public:
  using Vector = Vec<double, D>;

  RT_INLINE SheetCrossings(const Sheet<double, D>& sheet, const Vector& tangential, const Vector& normal,
                           double level)
      : sheet_(sheet), tangential_(tangential), normal_(normal), level_(level) {
    const double unit = sqrt(level) / sheet.vp, reach = unit * greatest_slowness(sheet.shape);
    marks_[0] = -reach;
    const auto pass = [&](double q) RT_LAMBDA {
      if ((miss(q) < 0) == (count_ % 2 == 0)) ++count_;
      marks_[count_] = q;
    };
    for_each_root(determinant_slope((tangential - reach * normal) / unit, (2 * reach / unit) * normal),
                  [&](double share) RT_LAMBDA { pass(reach * (2 * share - 1)); });
    pass(reach);
  }

  /// 0 or 2, or 4 if the line cuts through a concave part of the SV sheet.
  RT_INLINE int count() const { return count_; }

  /// Whether one of them is of the two that such a part adds.
  RT_INLINE bool is_inner(double q) const { return count_ == 4 && q > marks_[1] && q < marks_[3]; }

  /// Newton's method, kept in its bracket by bisection.
  RT_INLINE double root(int index) const {
    constexpr int most_iterations = 60;  // enough for bisection alone to use up a double's digits
    double low = marks_[index], high = marks_[index + 1];
    const double last_digits = 4 * epsilon<double> * (abs(low) + abs(high));
    double q = (low + high) / 2;
    for (int i = 0; i < most_iterations && high - low > last_digits; ++i) {
      const double here = miss(q);
      ((here < 0) == (index % 2 == 0) ? high : low) = q;
      const double newton = q - here / (2 * dot(sheet_.velocity(tangential_ + q * normal_), normal_));
      if (abs(newton - q) <= last_digits) return newton;
      q = newton > low && newton < high ? newton : (low + high) / 2;
    }
    return q;
  }

 private:
  RT_INLINE double miss(double q) const { return sheet_.level(tangential_ + q * normal_) - level_; }

  /// A little over it, in units of 1 / vp. P's eigenvalue is at least half the trace, and SV's at least the
  /// determinant over the trace.
  RT_INLINE static double greatest_slowness(const Thomsen<double>& rock) {
    constexpr double margin = 1.1, least_eigenvalue = 1e-8;  // of rock that is all but unstable
    const double c11 = 1 + 2 * rock.epsilon, r = rock.shear;
    if (rock.sign > 0) return margin * sqrt(2 / min(c11, 1.0));
    const double mixed = c11 + r * r - rock.coupling();
    const double determinant = r * c11 / (1 + c11) * min(1 + mixed / (2 * r * sqrt(c11)), 1.0);
    return margin / sqrt(max(determinant / (max(c11, 1.0) + r), least_eigenvalue));
  }

  /// Its derivative along `start + share * way`, in units in which vp and the level are 1.
  RT_INLINE Cubic<double> determinant_slope(const Vector& start, const Vector& way) const {
    using Quadratic = Vec<double, 3>;  // its coefficients
    const Thomsen<double>& rock = sheet_.shape;
    const double first = dot(start, sheet_.axis), rise = dot(way, sheet_.axis), r = rock.shear;
    const Quadratic one = {1, 0, 0}, a = {first * first, 2 * first * rise, rise * rise};
    const Quadratic b = Quadratic(squared_norm(start), 2 * dot(start, way), squared_norm(way)) - a;
    const Quadratic across = (1 + 2 * rock.epsilon) * b + r * a - one, along = r * b + a - one;
    const double coupling = rock.coupling();
    const auto term = [&](int i, int j) RT_LAMBDA { return across[i] * along[j] - coupling * a[i] * b[j]; };
    return {term(0, 1) + term(1, 0), 2 * (term(0, 2) + term(1, 1) + term(2, 0)),
            3 * (term(1, 2) + term(2, 1)), 4 * term(2, 2)};
  }

  const Sheet<double, D>& sheet_;
  Vector tangential_, normal_;
  double level_;
  int count_ = 0;
  double marks_[5];  ///< each crossing lies between one of these and the next
};

/// The slowness along the normal of the wave whose ray leaves toward `side`; NaN if there is none. It keeps
/// the tangential slowness, and the level too, so that the drift at a ray's end tells of all its legs. Where
/// two SV waves leave, it is the one that is inner or outer as the incident wave is.
template <int D>
static RT_RARE double leaving_slowness(const Sheet<double, D>& before, const Sheet<double, D>& after,
                                       const Vec<double, D>& slowness, const Vec<double, D>& normal,
                                       double side) {
  // Two rocks that meet without a jump differ by their rounding, which must not stop a grazing ray.
  constexpr double same_level = 64 * epsilon<double>;
  if (!(after.axial_speed() > 0)) return not_a_number<double>;
  const double incident = dot(slowness, normal), level = before.level(slowness);
  if (abs(after.level(slowness) - level) <= same_level && side * dot(after.velocity(slowness), normal) >= 0)
    return incident;
  const Vec<double, D> tangential = slowness - incident * normal;
  const SheetCrossings<D> leaving(after, tangential, normal, level);
  if (leaving.count() < 2) return not_a_number<double>;
  const bool is_inner =
      leaving.count() == 4 && SheetCrossings<D>(before, tangential, normal, level).is_inner(incident);
  return leaving.root(is_inner ? (side > 0 ? 1 : 2) : side > 0 ? leaving.count() - 1 : 0);
}

}  // namespace raytrace::physics
