#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <complex>
#include <random>
#include <vector>

#include "physics/scatter/coefficients.hpp"
#include "tolerances.hpp"

using namespace raytrace;
using namespace raytrace::physics;

namespace {

using C = std::complex<double>;

/// A share: rounding, which strong contrasts and grazing angles magnify.
constexpr double contact_rounding = 1e-9;

constexpr Elastic vacuum = {0, 0, 0};
constexpr Elastic water = {1500, 0, 1000};
constexpr Elastic shale = {2000, 1000, 2000};
constexpr Elastic granite = {5500, 3100, 2700};

struct Branch {
  Wave wave;
  bool reflected;
};

double speed(const Elastic& medium, Wave wave) { return wave == Wave::p ? medium.vp : medium.vs; }
C cosine(const Elastic& medium, Wave wave, double p) {
  return std::sqrt(C(1 - square(p * speed(medium, wave))));
}
C standard(Complex<double> value) { return {value.re, value.im}; }

/// Energy through unit area of the interface, for unit displacement.
double flux(const Elastic& medium, Wave wave, double p) {
  return medium.density * speed(medium, wave) * cosine(medium, wave, p).real();
}

struct Contact {
  Elastic here, beyond;
  Wave incident;
  double p;

  const Elastic& side(Branch branch) const { return branch.reflected ? here : beyond; }
  C of(Branch branch) const {
    return standard(coefficient(here, beyond, p, incident, branch.wave, branch.reflected));
  }
  std::vector<Branch> branches() const {
    std::vector<Branch> all = {{Wave::p, true}, {Wave::s, true}, {Wave::p, false}, {Wave::s, false}};
    std::erase_if(all, [&](Branch branch) { return speed(side(branch), branch.wave) == 0; });
    return all;
  }
};

/// Every kind of contact, at angles on both sides of the critical ones.
std::vector<Contact> random_contacts() {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(0, 1);
  const auto medium = [&](bool fluid) {
    const double vp = 300 + 7000 * unit(random);
    return Elastic{vp, fluid ? 0 : vp * (0.05 + 0.65 * unit(random)), 900 + 3000 * unit(random)};
  };
  std::vector<Contact> contacts;
  for (int i = 0; i < 1800; ++i) {
    const Elastic here = medium(i % 3 == 0);
    const Elastic beyond = i / 3 % 3 == 0 ? vacuum : medium(i / 3 % 3 == 1);
    const Wave incident = i % 3 == 2 ? Wave::s : Wave::p;
    contacts.push_back({here, beyond, incident, unit(random) / speed(here, incident)});
  }
  return contacts;
}

/// ux, uz and the tractions xz, zz over i w, of a unit plane wave going down (+1) or up (-1).
std::array<C, 4> motion(const Elastic& medium, Wave wave, double p, double way) {
  const double v = speed(medium, wave), mu = medium.density * square(medium.vs);
  const double lambda = medium.density * square(medium.vp) - 2 * mu;
  const C q = way * cosine(medium, wave, p) / v;
  const C ux = wave == Wave::p ? C(p * v) : way * q * v;
  const C uz = wave == Wave::p ? q * v : C(-way * p * v);
  return {ux, uz, mu * (q * ux + p * uz), lambda * (p * ux + q * uz) + 2 * mu * q * uz};
}

/// The same wave's displacement along the ray, or along the ray's normal for S.
double signed_amplitude(const Scattering& state, Wave wave) {
  return state.product.re * (wave == Wave::s ? state.sv_sign : 1);
}

}  // namespace

TEST_CASE("the waves at a contact meet its boundary conditions") {
  for (const Contact& contact : random_contacts()) {
    std::array<C, 4> jump = motion(contact.here, contact.incident, contact.p, 1);
    for (const Branch branch : contact.branches()) {
      const double way = branch.reflected ? -1 : 1;
      const std::array<C, 4> unit = motion(contact.side(branch), branch.wave, contact.p, way);
      for (int i = 0; i < 4; ++i) jump[i] -= way * contact.of(branch) * unit[i];
    }
    const double impedance = contact.here.density * contact.here.vp;
    if (contact.here.vs > 0 && contact.beyond.vs > 0) CHECK(std::abs(jump[0]) < contact_rounding);
    if (contact.beyond.density > 0) CHECK(std::abs(jump[1]) < contact_rounding);
    CHECK(std::abs(jump[2]) < contact_rounding * impedance);
    CHECK(std::abs(jump[3]) < contact_rounding * impedance);
  }
}

TEST_CASE("a contact neither makes nor loses energy") {
  for (const Contact& contact : random_contacts()) {
    double leaving = 0;
    for (const Branch branch : contact.branches()) {
      leaving += std::norm(contact.of(branch)) * flux(contact.side(branch), branch.wave, contact.p);
    }
    CHECK(leaving ==
          doctest::Approx(flux(contact.here, contact.incident, contact.p)).epsilon(contact_rounding));
  }
}

TEST_CASE("coefficients are reciprocal") {
  for (const Contact& contact : random_contacts()) {
    for (const Branch branch : contact.branches()) {
      const double out = flux(contact.side(branch), branch.wave, contact.p);
      if (out == 0) continue;
      const Contact back = {contact.side(branch), branch.reflected ? contact.beyond : contact.here,
                            branch.wave, contact.p};
      const double in = flux(contact.here, contact.incident, contact.p);
      CHECK(std::abs(contact.of(branch) * out - back.of({contact.incident, branch.reflected}) * in) <
            contact_rounding * (in + out));
    }
  }
}

TEST_CASE("signs at normal incidence") {
  CHECK(coefficient(water, shale, 0, Wave::p, Wave::p, true).re == doctest::Approx(2.5 / 5.5));
  CHECK(degrees_of(coefficient(water, shale, 0, Wave::p, Wave::p, true)) == 0);
  CHECK(degrees_of(coefficient(shale, granite, 0, Wave::s, Wave::s, true)) == 180);
  CHECK(degrees_of(coefficient(shale, vacuum, 0, Wave::p, Wave::p, true)) == 180);
  CHECK(degrees_of(coefficient(water, vacuum, 0, Wave::p, Wave::p, true)) == 180);
  CHECK(degrees_of(coefficient(shale, vacuum, 0, Wave::s, Wave::s, true)) == 0);
}

TEST_CASE("a total reflection between fluids has a negative phase") {
  const double p = 0.9 / water.vp;
  const double ratio = 1000 * std::sqrt(p * p - 1 / 4e6) / (1800 * std::sqrt(1 / 2.25e6 - p * p));
  const Complex<double> reflection = coefficient(water, {2000, 0, 1800}, p, Wave::p, Wave::p, true);
  CHECK(degrees_of(reflection) * radians_per_degree == doctest::Approx(-2 * std::atan(ratio)));
}

TEST_CASE("a wave that its medium cannot carry has no amplitude") {
  CHECK(modulus(coefficient(water, shale, 1e-4, Wave::p, Wave::s, true)) == 0);
  CHECK(modulus(coefficient(shale, water, 1e-4, Wave::s, Wave::s, false)) == 0);
  CHECK(modulus(coefficient(shale, vacuum, 1e-4, Wave::p, Wave::p, false)) == 0);
}

TEST_CASE("grazing waves pass equal media untouched, and are wholly reflected by others") {
  for (const Elastic& medium : {Elastic{2048, 1024, 2000}, Elastic{2048, 0, 1000}, shale}) {
    for (const Wave wave : {Wave::p, Wave::s}) {
      if (speed(medium, wave) == 0) continue;
      const double p = 1 / speed(medium, wave);
      CHECK(std::abs(standard(coefficient(medium, medium, p, wave, wave, false)) - 1.0) < contact_rounding);
      CHECK(modulus(coefficient(medium, medium, p, wave, wave, true)) < contact_rounding);
      for (const Elastic& other : {granite, water, vacuum}) {
        CHECK(modulus(coefficient(medium, other, p, wave, wave, true)) == doctest::Approx(1));
      }
    }
  }
}

TEST_CASE("on flat layers a chain is the product of its coefficients, to either side") {
  for (const double px : {1e-4, -1e-4}) {
    Scattering state = Scattering::at_shot({px, 1});
    state.scatter(shale, granite, px, 1, Wave::s, Wave::s, true);
    state.scatter(shale, vacuum, px, -1, Wave::s, Wave::p, true);
    state.scatter(shale, granite, px, 1, Wave::p, Wave::s, true);
    state.scatter(shale, water, px, -1, Wave::s, Wave::p, false);
    const Complex<double> product = coefficient(shale, granite, 1e-4, Wave::s, Wave::s, true) *
                                    coefficient(shale, vacuum, 1e-4, Wave::s, Wave::p, true) *
                                    coefficient(shale, granite, 1e-4, Wave::p, Wave::s, true) *
                                    coefficient(shale, water, 1e-4, Wave::s, Wave::p, false);
    CHECK(state.product.re == doctest::Approx(product.re));
  }
}

TEST_CASE("a chain's motion is continuous across a welded interface, whichever way the wave comes") {
  for (const Wave incident : {Wave::p, Wave::s}) {
    for (const double px : {1e-4, -1e-4}) {
      for (const double way : {1, -1}) {
        for (const int sv_sign : {1, -1}) {
          const auto along_x = [&](const Elastic& medium, Wave wave, double going, const Scattering& state) {
            const double direction =
                wave == Wave::p ? px * medium.vp : going * cosine(medium, wave, px).real();
            return signed_amplitude(state, wave) * direction;
          };
          const Scattering before = {{1, 0}, sv_sign};
          const Contact contact = {shale, granite, incident, std::abs(px)};
          double jump = along_x(shale, incident, way, before);
          for (const Branch branch : contact.branches()) {
            Scattering after = before;
            after.scatter(shale, granite, px, way, incident, branch.wave, branch.reflected);
            const double side = branch.reflected ? -1 : 1;
            jump -= side * along_x(contact.side(branch), branch.wave, side * way, after);
          }
          CHECK(std::abs(jump) < fit_rounding);
        }
      }
    }
  }
}
