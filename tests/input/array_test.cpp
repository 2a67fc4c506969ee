#include <doctest/doctest.h>

#include <cmath>

#include "input/desk.hpp"
#include "input/trees.hpp"
#include "npy_file.hpp"

namespace raytrace::input {
namespace {

using doctest::Contains;

const std::string placed = "axes: [x, z], spacing: {x: 100, z: 50}";

double at_node(std::int64_t ix, std::int64_t iz) {
  return 1500.1 + 30.7 * static_cast<double>(iz) + 40 * std::sin(ix);
}

survey::Survey with_vp(Node vp) {
  return load({}, with(tree_of("shots: {x: 100, z: 0}"), "model.vp", std::move(vp)));
}

std::string refusal_of(Node vp) {
  try {
    with_vp(std::move(vp));
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

bool same_vp(const survey::Survey& a, const survey::Survey& b) {
  const model::Grid& first = *a.model.layers[0].blocks[0].vp.grid;
  const model::Grid& second = *b.model.layers[0].blocks[0].vp.grid;
  return first.values == second.values && first.x.last() == second.x.last() &&
         first.z.last() == second.z.last();
}

std::string npy_of(const formats::Array& array) {
  return npy(fmt::format("<f{}", array.strides[1]), fmt::format("({}, {})", array.shape[0], array.shape[1]),
             false, std::string(static_cast<const char*>(array.data), array.shape[0] * array.strides[0]));
}

TEST_CASE_TEMPLATE("an array gives the model that a NumPy file of it gives", T, float, double) {
  const ScratchFolder folder;
  const formats::Array array = array_of<T>(70, 1100, [](auto ix, auto iz) { return at_node(ix, iz) / 1000; });
  const std::string keys = placed + ", origin: {x: -50, z: 0}, units: km/s, smooth: 120";
  const std::string file = folder.write("v.npy", npy_of(array)).string();
  CHECK(same_vp(with_vp(field_of(array, keys)), with_vp(tree_of("{file: " + file + ", " + keys + "}"))));
}

TEST_CASE("how an array lies in memory changes neither the model nor the fingerprint") {
  const survey::Survey plain = with_vp(field_of(array_of<double>(11, 7, at_node), placed));
  formats::Array array;
  std::string keys = placed;
  SUBCASE("transposed") {
    array = array_of<double>(7, 11, [](auto iz, auto ix) { return at_node(ix, iz); });
    keys = "axes: [z, x], spacing: {x: 100, z: 50}";
  }
  SUBCASE("every other value, backward") {
    array =
        array_of<double>(11, 14, [](auto ix, auto i) { return i % 2 == 1 ? at_node(ix, 6 - i / 2) : -1; });
    array.data = static_cast<const double*>(array.data) + 13;
    array.shape[1] = 7;
    array.strides[1] = -16;
  }
  SUBCASE("with falling coordinates in other units") {
    array = array_of<double>(11, 7, [](auto ix, auto iz) { return at_node(ix, 6 - iz); });
    keys =
        "axes: [x, z], coordinates: {x: {from: 0, to: 1, count: 11}, z: {from: 300, to: 0, count: 7}, units: "
        "{x: km}}";
  }
  const survey::Survey other = with_vp(field_of(array, keys));
  CHECK(same_vp(other, plain));
  CHECK(other.fingerprint == plain.fingerprint);
}

TEST_CASE("the fingerprint covers every value of an array") {
  const auto nudged = [](auto ix, auto iz) { return at_node(ix, iz) + (ix == 150 && iz == 3 ? 1e-9 : 0); };
  CHECK(with_vp(field_of(array_of<double>(200, 60, at_node), placed)).fingerprint !=
        with_vp(field_of(array_of<double>(200, 60, nudged), placed)).fingerprint);
}

TEST_CASE("a small array's resolved survey runs again as the same survey") {
  const auto masked = [](auto ix, auto iz) { return iz == 6 ? (ix == 0 ? INFINITY : NAN) : at_node(ix, iz); };
  const survey::Survey first = load({}, with(tree_of("{model: {z: [0, 200]}, shots: {x: 100, z: 0}}"),
                                             "model.vp", field_of(array_of<float>(11, 7, masked), placed)));
  const survey::Survey again = load({}, tree_of(first.resolved));
  CHECK(same_vp(again, first));
  CHECK(again.fingerprint == first.fingerprint);
  CHECK(again.resolved == first.resolved);
}

TEST_CASE("a large array's resolved survey says what it left out, and does not run") {
  const std::string resolved = with_vp(field_of(array_of<float>(200, 60, at_node), placed)).resolved;
  CHECK(resolved.find("left out: 200 x 60 float32, digest ") != std::string::npos);
  CHECK_THROWS_WITH_AS(load({}, tree_of(resolved)), Contains("give the array again"), InputError);
}

TEST_CASE("a tree's faults start with their key") {
  const formats::Array good = array_of<double>(11, 7, at_node);
  formats::Array line = good;
  line.shape = {77};
  const auto holed = [](auto ix, auto iz) { return ix == 2 && iz == 1 ? NAN : 2000; };
  const std::pair<Node, std::string> cases[] = {
      {tree_of("-5"), "model: the key 'x' is missing"},
      {field_of(good, "spacing: 10"), "model.vp.axes: the array: the 11 x 7 array does not say"},
      {field_of(good, "axes: [x, z]"), "model.vp.spacing: the array: the spacing along x is unknown"},
      {field_of(good, placed + ", dtype: int8"), "model.vp: unknown key 'dtype'"},
      {field_of(good, "axes: [x, z], coordinates: {x: [0, 1]}"),
       "model.vp.coordinates: the array: has 11 nodes along x"},
      {field_of(line, placed), "model.vp.values: the array: is 1-D"},
      {field_of(array_of<float>(0, 7, at_node), placed), "model.vp.values: the array: a shape of 0 x 7"},
      {field_of(array_of<float>(3, 3, holed), placed), "model.vp: the value at x = 200, z = 50 is nan"},
      {field_of(array_of<float>(3, 3, [](auto, auto) { return 2; }), placed),
       "model.vp.units: the array: read as m/s"},
      {node_of(good), "model.vp: an array goes under values"},
      {tree_of("{values: [[1500, 1600], [1500]]}"), "model.vp.values[1] is a list of 1, but must be as long"},
      {tree_of("{values: [[1500, fast], [1, 2]]}"), "model.vp.values[0][1] is 'fast', but must be a number"},
      {tree_of("{values: [1500, 1600]}"), "model.vp.values[0] is 1500, but must be a row"}};
  for (const auto& [field, start] : cases) CHECK(refusal_of(field).substr(0, start.size()) == start);
}

TEST_CASE("an array stands for a list") {
  formats::Array positions =
      array_of<float>(1, 3, [](auto, auto i) { return 100.5 * static_cast<double>(i); });
  positions.shape = {3};
  positions.strides = {4};
  const survey::Survey survey = load({}, with(tree_of(box), "shots.x", node_of(positions)));
  CHECK(survey.shots.x == std::vector<double>{0, 100.5, 201});
  CHECK(survey.inputs.empty());
}

}  // namespace
}  // namespace raytrace::input
