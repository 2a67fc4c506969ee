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
#include "model/formations.hpp"
#include "scratch_folder.hpp"
#include "search/eikonal/solution.hpp"
#include "survey/lattice.hpp"

using namespace raytrace;

namespace {

constexpr double spacing = 20;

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

std::vector<float> all_paces(const survey::Survey& survey, const std::string& set, int together) {
  const Context context;
  const auto backend = cpu::open_backend(1, set);
  const search::Lattice<2> lattice(context, survey.model, physics::Wave::p, spacing, *backend);
  const int width = together == 0 ? backend->capacity().sources_a_sweep : together;
  std::vector<float> paces;
  for (int first = 0; first < survey.shots.size(); first += width) {
    std::vector<search::Site<2>> sources(width);
    for (int i = 0; i < width; ++i) sources[i] = lattice.site_of(survey.shot(first + i));
    const search::Solution<2> solution(lattice, sources, width, *backend, context.stop);
    for (int source = 0; source < width; ++source) {
      for (int node = 0; node < lattice.view().node_count; ++node)
        paces.push_back(*solution.backtrack().paces.at(node, source));
    }
  }
  return paces;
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
        if (pieces.begin == pieces.end && arrays.rock[arrays.shape.node({column, row})] > 0)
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
    for (const auto& [formation, area] : wanted) CHECK(std::abs(areas[formation] - area) < 0.5);  // cells
    CHECK(std::ssize(arrays.pieces) <= survey::lattice_size(model, spacing).pieces);
  }
}

TEST_CASE("every instruction set gives a source the same bits, alone or in a packet") {
  const survey::Survey survey = rugged_survey(1);
  const std::vector<float> alone = all_paces(survey, "baseline", 1);
  for (const std::string& set : cpu::instruction_sets()) {
    CAPTURE(set);
    CHECK((all_paces(survey, set, 0) == alone));
    CHECK((all_paces(survey, set, 2) == alone));
  }
}
