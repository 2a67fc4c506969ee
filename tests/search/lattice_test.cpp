#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "cpu/backend.hpp"
#include "input/load.hpp"
#include "input/yaml_reader.hpp"
#include "kernels/eikonal/node_update.hpp"
#include "model/formations.hpp"
#include "scratch_folder.hpp"
#include "search/eikonal/solution.hpp"
#include "survey/lattice.hpp"

using namespace raytrace;

namespace {

/// Cells: between a formation's pieces and its thickness, summed at samples.
constexpr double area_error = 0.5;
constexpr double warp_rounding = 5e-7;  ///< a share: a few roundings, in the bound that rules faces out

constexpr double spacing = 20;
constexpr const char* dipping_bed =
    "layers: [{vp: 1200}, {vp: 2500, top: {value: 33, gradient: {x: 0.2, y: -0.05}}}]";

/// Hills over beds with kinks, cliffs and pinch-outs, some of them on the lattice's own lines.
survey::Survey rugged_survey(unsigned seed) {
  std::mt19937 random(seed);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(0, most)(random); };
  std::vector<double> x = {0};
  while (x.back() < 1000) x.push_back(x.back() + (up_to(5) == 0 ? 0.01 : 5 + 5 * up_to(30)));
  std::vector<double> z(x.size());
  std::string layers;
  for (int layer = 0; layer < 4; ++layer) {
    std::string along, down;
    for (std::size_t i = 0; i < x.size(); ++i) {
      z[i] += up_to(2) == 0 ? 0 : 10 * up_to(9);
      along += fmt::format("{},", x[i]);
      down += fmt::format("{},", z[i]);
    }
    layers += fmt::format("{{vp: {}, top: {{x: [{}], z: [{}], shape: linear}}}},", 1000 + 500 * up_to(6),
                          along, down);
  }
  const ScratchFolder folder;
  const std::string text = "model: {x: [0, 1000], z: [0, 400], layers: [" + layers +
                           "]}\nshots: {x: {from: 0, to: 1000, count: 16}, z: surface}\n";
  return input::load({}, input::read_yaml(folder.write("survey.yaml", text)));
}

/// Its sides are no whole number of tiles.
survey::Survey volume_survey(const std::string& model) {
  const ScratchFolder folder;
  const std::string text =
      "model: {x: [0, 340], y: [0, 260], z: [0, 140], " + model +
      "}\nshots: {x: {from: 0, to: 340, count: 4}, y: [7, 80, 133, 260], z: surface, grid: true}\n";
  return input::load({}, input::read_yaml(folder.write("survey.yaml", text)));
}

constexpr int a_full_register = 0;  ///< of sources, however many that is

template <int D>
std::vector<float> all_paces(const survey::Survey& survey, const std::string& set, int together) {
  const Context context;
  const auto backend = cpu::open_backend(1, set);
  const search::Lattice<D> lattice(context, survey.model, physics::Wave::p, spacing, *backend);
  const int width = together == a_full_register ? backend->capacity().sources_a_sweep : together;
  std::vector<float> paces;
  for (int first = 0; first < survey.shots.size(); first += width) {
    std::vector<search::Site<D>> sources(width);
    for (int i = 0; i < width; ++i) sources[i] = lattice.site_of(survey.shot(first + i));
    const search::Solution<D> solution(lattice, sources, width, *backend, context.stop);
    for (int source = 0; source < width; ++source) {
      for (int node = 0; node < lattice.view().node_count; ++node)
        paces.push_back(*solution.paces().at(node, source));
    }
  }
  return paces;
}

template <int D>
void check_same_bits(const survey::Survey& survey) {
  const std::vector<float> alone = all_paces<D>(survey, "baseline", 1);
  for (const std::string& set : cpu::instruction_sets()) {
    CAPTURE(set);
    for (const int together : {a_full_register, 1, 2}) CHECK((all_paces<D>(survey, set, together) == alone));
  }
}

}  // namespace

TEST_CASE("pieces and plain cells fill each formation, and are no more than was foreseen") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const survey::Survey survey = rugged_survey(seed);
    const model::Model& model = survey.model;
    const Context context;
    const auto backend = cpu::open_backend(1, "baseline");
    const search::Lattice<2> lattice(context, model, physics::Wave::p, spacing, *backend);
    const search::LatticeArrays<2>& arrays = lattice.arrays();

    std::map<int, double> areas;
    for (const kernels::Piece<2>& piece : arrays.pieces) {
      for (int face = piece.first_face; face < piece.end_face; ++face) {
        const auto [from, to] = arrays.faces[face].vertices;
        areas[piece.formation] += cross(arrays.position(piece, to), arrays.position(piece, from)) / 2;
      }
    }
    for (int column = 0; column < arrays.shape.cells.x; ++column) {
      for (int row = 0; row < arrays.shape.cells.z; ++row) {
        const kernels::Span pieces = lattice.view().pieces_in({column, row});
        if (pieces.begin == pieces.end && arrays.slowness[arrays.shape.node({column, row})] > 0)
          areas[model.layer_at(lattice.strata().to_model({column + 0.5, row + 0.5}))] += 1;
      }
    }
    std::map<int, double> wanted;
    constexpr int samples = 10'000;
    for (int i = 0; i < samples; ++i) {
      for (int formation = 0; formation < 4; ++formation) {
        const double thickness =
            model::depths_of(model, formation, (i + 0.5) * model.width / samples).length();
        wanted[formation] += thickness * model.width / samples / square(spacing);
      }
    }
    for (const auto& [formation, area] : wanted) CHECK(std::abs(areas[formation] - area) < area_error);
    CHECK(std::ssize(arrays.pieces) <= survey::lattice_size(model, spacing).pieces);
  }
}

TEST_CASE("every instruction set gives a source the same bits, alone or in a packet") {
  check_same_bits<2>(rugged_survey(1));
  check_same_bits<3>(volume_survey(
      "vp: {formula: '1500 + 9*z - 600*exp(-((x-150)^2 + (y-120)^2 + (z-50)^2)/2500)', spacing: 10}"));
  check_same_bits<3>(volume_survey(dipping_bed));
}

TEST_CASE("a warp that shares out a cut node's faces finds the time that one thread does") {
  const survey::Survey survey = volume_survey(dipping_bed);
  const Context context;
  const auto backend = cpu::open_backend(1, cpu::instruction_sets().back());
  const search::Lattice<3> lattice(context, survey.model, physics::Wave::p, spacing, *backend);
  const search::Solution<3> solution(lattice, {lattice.site_of(survey.shot(6))}, 1, *backend, context.stop);
  const kernels::Paces<3> paces = solution.paces();
  const kernels::NodeUpdate<kernels::IsotropicFront<3>, float> update(lattice.view(), paces, 0);
  const auto cut_nodes = static_cast<int>(lattice.arrays().first_link.size()) - 1;
  REQUIRE(cut_nodes > 500);
  float worst = 0;
  for (int node = 0; node < cut_nodes; ++node)
    worst = std::max(worst, std::abs(update.cut<kernels::Warp>(node) / update.cut<kernels::Alone>(node) - 1));
  CHECK(worst < warp_rounding);
}
