#include <cmath>
#include <functional>

#include "formats/support.hpp"

namespace raytrace::formats {
namespace {

/// Rows of x, y and 1000 + x + 2y, with y descending. `cell` may respell the value of a row, or drop it.
std::string surface_rows(const std::function<std::string(int, int)>& cell = [](int, int depth) {
  return std::to_string(depth);
}) {
  std::string rows;
  for (int i = 0; i < 30; ++i) {
    const int x = 20 * (i % 5), y = 50 - 10 * (i / 5);
    if (const std::string text = cell(i, 1000 + x + 2 * y); text != "drop")
      rows += fmt::format("{},{},{}\n", x, y, text);
  }
  return rows;
}

model::Grid read_surface(GridRequest request) {
  request.quantity = Quantity::depth;
  return FileFixture::read_grid(request).grid;
}

/// Returns how many nodes are NaN.
int check_surface(const GridRequest& request, double scale = 1) {
  const model::Grid grid = read_surface(request);
  check_axis(grid.x, five_x);
  check_axis(grid.z, six_z);
  int nulls = 0;
  for (int i = 0; i < 30; ++i) {
    const double depth = grid.at(i % 5, i / 5);
    nulls += std::isnan(depth) ? 1 : 0;
    if (!std::isnan(depth))
      CHECK(depth == doctest::Approx(scale * (1000 + 20 * (i % 5) + 20 * std::div(i, 5).quot)));
  }
  return nulls;
}

TEST_CASE_FIXTURE(FileFixture, "a surface as rows of x, y and z") {
  const std::string rows = surface_rows();
  CHECK(check_surface({write("s.xyz", rows)}) == 0);
  check_surface({write("s.csv", "Easting,Northing,Elevation (ft amsl)\n" + rows)}, -0.3048);
  check_surface({write("s.csv", "x,y,ground_elevation\n" + rows)}, -1);
  check_surface({.file = write("s.csv", "x,y,Top Salt\n" + rows), .units = "km"}, 1000);
  check_surface({.file = write("s.csv", "a,b,c\n" + rows), .columns = {"x", "y", "elevation"}}, -1);
  check_surface({.file = write("s.csv", "x,y,topo\n" + rows), .upward = true}, -1);
  const auto refused = [&](const std::string& text, const std::string& key, const std::string& words) {
    check_refused([&] { read_surface({write("s.csv", text)}); }, key, words);
  };
  refused("x,y,topo\n" + rows, "positive", "may not be a depth");
  refused("x,y,z (ms)\n" + rows, "file", "convert it to m");
  refused("lon,lat,z\n" + rows, "file", "project");
  refused("0 0 5\n3 1 6\n1 7 5\n9 4 7\n", "file", "scattered");
  refused("1 1 0 0 5\n1 2 9 0 5\n2 1 0 9 5\n2 2 9 9 5\n", "axes", "`columns");
}

TEST_CASE_FIXTURE(FileFixture, "a surface's nulls") {
  for (const std::string mark : {"-999.25", "1e30", "NaN", "NA", "", "drop"}) {
    CAPTURE(mark);
    const std::string rows =
        surface_rows([&](int i, int depth) { return i % 12 == 0 ? mark : std::to_string(depth); });
    CHECK(check_surface({write("s.csv", "x,y,elevation (ft)\n" + rows)}, -0.3048) == 3);
    CHECK(check_surface({write("s.xyz", rows)}) == 3);
  }
  const model::Grid seabed = read_surface({write(
      "s.csv", "x,y,elevation\n" + surface_rows([](int, int depth) { return std::to_string(41 - depth); }))});
  CHECK(seabed.at(1, 1) == 999);
}

TEST_CASE_FIXTURE(FileFixture, "a surface as an array") {
  std::vector<double> depths;
  for (int i = 0; i < 30; ++i) depths.push_back(1000 + 20 * (i % 5) + 20 * std::div(i, 5).quot);
  const std::string data = packed<float>(depths);
  check_surface({.file = write("s.bin", data), .x = {5, 20}, .y = {6, 10}, .axes = "yx", .upward = true}, -1);
  check_surface({write("s.rsf", "n1=5 d1=20 n2=6 d2=10 unit=ft\f\f\4" + data)}, 0.3048);
  check_refused([&] { read_surface({write("s.rsf", "n1=5 n2=3 n3=2\f\f\4" + data)}); }, "shape",
                "a surface is a 2-D array");
}

}  // namespace
}  // namespace raytrace::formats
