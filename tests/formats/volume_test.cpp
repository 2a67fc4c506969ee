#include <cmath>
#include <complex>
#include <random>

#include "formats/grids/fortran_records.hpp"
#include "formats/trace_writer.hpp"

namespace raytrace::formats {
namespace {

using Counts = std::array<std::int64_t, 3>;
using Axes = std::array<model::Axis, 3>;

constexpr double node_error = 1e-6;   ///< m/s: float holds these values, which leaves rounding in double
constexpr double header_unit = 0.01;  ///< m: the headers' coordinates are whole centimetres

/// Linear, and whole numbers at the nodes, so that float32 and resampling keep it.
double slope(double ix, double iy, double iz) { return ramp(ix + 3 * iy, iz) + iy; }

/// With the indices in `order`, the slowest first.
std::vector<double> slope_values(const Counts& counts, std::string_view order) {
  std::vector<double> values;
  Counts node{};
  for (std::int64_t i = 0; i < counts[0] * counts[1] * counts[2]; ++i) {
    std::int64_t rest = i;
    for (const char direction : {order[2], order[1], order[0]}) {
      node[direction - 'x'] = rest % counts[direction - 'x'];
      rest /= counts[direction - 'x'];
    }
    values.push_back(slope(node[0], node[1], node[2]));
  }
  return values;
}

template <class Wanted>
void check_volume(const model::Grid& grid, const Axes& axes, Wanted wanted) {
  check_axis(grid.x, axes[0]);
  check_axis(grid.y, axes[1]);
  check_axis(grid.z, axes[2]);
  int wrong = 0;
  for (int ix = 0; ix < grid.x.count; ++ix) {
    for (int iy = 0; iy < grid.y.count; ++iy) {
      for (int iz = 0; iz < grid.z.count; ++iz)
        wrong += std::abs(grid.at(ix, iy, iz) - wanted(ix, iy, iz)) < node_error ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

void check_volume(const GridRequest& request, const Axes& axes) {
  check_volume(FileFixture::read_grid(request).grid, axes, slope);
}

GridRequest cubed(GridRequest request, const Counts& counts) {
  for (int i = 0; i < 3; ++i) request.along("xyz"[i]).count = counts[i];
  request.spacing = 10;
  return request;
}

Axes tens(const Counts& counts) { return {{{counts[0], 0, 10}, {counts[1], 0, 10}, {counts[2], 0, 10}}}; }

constexpr Counts few = {5, 4, 6};

TEST_CASE_FIXTURE(FileFixture, "a raw volume of several tiles, in every order") {
  constexpr Counts counts = {37, 35, 41};
  std::string order = "xyz";
  do {
    CAPTURE(order);
    const auto file = write("v.bin", packed<float>(slope_values(counts, order)));
    check_volume(cubed({.file = file, .axes = order == "xyz" ? "" : order}, counts), tens(counts));
  } while (std::ranges::next_permutation(order).found);
  constexpr Counts long_rows = {4200, 3, 2};
  check_volume(cubed({.file = write("v.bin", packed<float>(slope_values(long_rows, "zyx"))),
                      .quantity = Quantity::q,
                      .axes = "zyx"},
                     long_rows),
               tens(long_rows));
  CHECK_FALSE(logged("warning"));
  read_grid(cubed({write("v.bin", packed<float>(slope_values(counts, "zyx")))}, counts));
  CHECK(logged("try `axes: [z, y, x]`"));
}

TEST_CASE_FIXTURE(FileFixture, "a volume's shape is checked before it is allocated") {
  const auto file = write("v.bin", packed<float>(slope_values(few, "xyz")));
  check_refused(cubed({file}, {5, 4, 5}), "shape", "6 x 4 x 5 would fit");
  check_refused(cubed({file}, {1'000'000, 1'000'000, 1'000'000}), "shape", "limit");
  check_refused(shaped({file}), "shape", "`y: 4`");
  check_refused(shaped({.file = file, .axes = "xyz"}), "shape", "y: NY");
  check_refused(cubed({.file = file, .axes = "xz"}, few), "axes", "3 indices");
  GridRequest no_dy = shaped({.file = file, .y = {.count = 4}});
  check_refused(no_dy, "spacing", "along y");
}

TEST_CASE_FIXTURE(FileFixture, "a Fortran record that is split, even within a value") {
  const std::string data = packed<float>(slope_values(few, "xyz"));
  const auto part = [&](std::int32_t from, std::int32_t length, int before, int after) {
    return bytes_of(before * length) + data.substr(from, length) + bytes_of(after * length);
  };
  check_volume(cubed({write("v.dat", part(0, 480, 1, 1))}, few), tens(few));
  check_volume(
      cubed({write("v.dat", part(0, 199, -1, 1) + part(199, 199, -1, -1) + part(398, 82, 1, -1))}, few),
      tens(few));
  CHECK_FALSE(find_fortran_records(BinaryFile(write("v.dat", part(0, 199, -1, 1)))));
}

TEST_CASE_FIXTURE(FileFixture, "an RSF volume goes by its labels") {
  const auto rsf = [&](const std::string& header, std::string_view order) {
    return write("v.rsf",
                 header + " d1=10 d2=10 d3=10 d4=10\f\f\4" + packed<float>(slope_values(few, order)));
  };
  check_volume({rsf("n1=6 n2=5 n3=4", "yxz")}, tens(few));
  check_volume({rsf("n1=6 n2=1 n3=5 n4=4 label3=Distance label4=Distance", "yxz")}, tens(few));
  check_volume({rsf("n1=6 n2=4 n3=5 label2=Northing", "xyz")}, tens(few));
  check_volume({rsf("n1=5 n2=4 n3=6 label3=Depth", "zyx")}, tens(few));
  check_volume({.file = rsf("n1=4 n2=6 n3=5", "xzy"), .axes = "xzy"}, tens(few));
}

TEST_CASE("an array's axes may descend and be uneven") {
  const std::vector<double> x = {40, 10, 0}, y = {0, 20, 30}, z = {50, 40, 0};
  std::vector<double> values;
  for (int i = 0; i < 27; ++i) values.push_back(slope(x[i % 3] / 10, y[i / 9] / 10, z[i / 3 % 3] / 10));
  const Array array = {.data = values.data(), .shape = {3, 3, 3}, .strides = {8, 24, 72}};
  check_volume(formats::read_grid({.x = {.coordinates = x},
                                   .y = {.coordinates = y},
                                   .z = {.coordinates = z},
                                   .axes = "xzy",
                                   .array = &array})
                   .grid,
               tens(few), slope);
}

TEST_CASE("stray coordinates that would swell a volume are warned of before it is allocated") {
  const std::vector<double> values(27, 2000), stray = {0, 1, 1e6}, even = {0, 10, 20};
  const Array array = {.data = values.data(), .shape = {3, 3, 3}, .strides = {72, 24, 8}};
  const auto read = [&](const std::vector<double>& y_and_z) {
    return formats::read_grid({.x = {.coordinates = stray},
                               .y = {.coordinates = y_and_z},
                               .z = {.coordinates = y_and_z},
                               .axes = "xyz",
                               .array = &array,
                               .log = Log([](Log::Level level, std::string_view message) {
                                 if (level == Log::Level::warning)
                                   throw std::length_error(std::string(message));
                               })});
  };
  CHECK(read(even).grid.x.count == 2001);
  CHECK_THROWS_WITH(read(stray), doctest::Contains("27 nodes are so uneven along x and y and z"));
}

TEST_CASE_FIXTURE(FileFixture, "a volume as text") {
  std::vector<std::string> rows;
  for (int i = 0; i < 120; ++i)
    rows.push_back(fmt::format("{},{},{},{}\n", 10 * (i % 5), 10 * (i / 30), 10 * (i / 5 % 6),
                               slope(i % 5, std::div(i, 30).quot, i / 5 % 6)));
  std::ranges::shuffle(rows, std::mt19937(1));
  std::string nodes, list;
  for (const std::string& row : rows) nodes += row;
  check_volume({write("v.xyz", nodes)}, tens(few));
  check_volume({write("v.csv", "Easting,Northing,Depth (m),vp\n" + nodes)}, tens(few));
  check_refused({write("v.csv", "lon,lat,depth,vp\n" + nodes)}, "axes", "x, y and z");
  check_refused({write("v.csv", "x,y,z,vp\n" + nodes.substr(rows[0].size()))}, "file", "make 120 nodes");
  check_refused({write("v.xyz", nodes + rows[0])}, "file", "v.xyz:121: repeats");
  for (int i = 0; const double value : slope_values(few, "zxy"))
    list += fmt::format("{}{}", value, ++i % 4 == 0 ? "\n" : " ");
  check_volume(cubed({.file = write("v.txt", list), .axes = "zxy"}, few), tens(few));
  check_volume(cubed({.file = write("v.txt", "6 5 4\n" + list), .axes = "zxy"}, few), tens(few));
}

TEST_CASE("a formula in three directions, on any number of threads") {
  const Axes axes = tens({50, 40, 60});
  for (const int threads : {1, 3}) {
    check_volume(sample_formula("1500 + 10*x + 30.1*y + 0.7*z", "xyz", {axes.begin(), axes.end()},
                                {.threads = threads}),
                 axes, slope);
  }
  CHECK(sample_formula("x - 2*y", "xy", {five_x, six_z}, {}).at(3, 2) == 20);
  check_refused([] { sample_formula("y", "xz", {five_x, six_z}, {}); }, "formula", "model.y");
  check_refused([] { sample_formula("z", "xy", {five_x, six_z}, {}); }, "formula", "use x, y, pi");
  check_refused([] { sample_formula("z", "xyz", {3, {50'000, 0, 1}}, {}); }, "spacing", "limit");
}

/// Bins of 25 m by 50 m on a turned map, numbered in steps of 2 and 4.
struct Cube {
  std::complex<double> along_x = {20, 15}, along_y = {-30, 40};
  int coordinates_at = 181;
  bool numbered = true;

  std::complex<double> on_map(int ix, int iy) const {
    return std::complex<double>(434000, 6477000) + along_x * double(ix) + along_y * double(iy);
  }

  /// With the crossline fastest.
  TraceWriter traces() const {
    TraceWriter writer;
    writer.line<float>(5).traces.clear();
    for (int iy = 0; iy < few[1]; ++iy) {
      for (int ix = 0; ix < few[0]; ++ix) {
        std::string& trace = writer.add<float>(0);
        for (int iz = 0; iz < few[2]; ++iz) writer.put<float>(trace, 241 + 4 * iz, slope(ix, iy, iz));
        writer.put<std::int16_t>(trace, 71, -100);
        writer.put<std::int32_t>(trace, coordinates_at, std::lround(100 * on_map(ix, iy).real()));
        writer.put<std::int32_t>(trace, coordinates_at + 4, std::lround(100 * on_map(ix, iy).imag()));
        writer.put<std::int32_t>(trace, 189, numbered ? 100 + 4 * iy : 0);
        writer.put<std::int32_t>(trace, 193, numbered ? 2 * ix - 3 : 0);
      }
    }
    return writer;
  }

  void check_map(const GridFile& file) const {
    const std::array<double, 6> m = file.to_map.value();
    for (const auto& [ix, iy] : {std::pair(0, 0), {4, 0}, {1, 3}}) {
      const double x = file.grid.x.at(ix), y = file.grid.y.at(iy);
      const std::complex<double> mapped(m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]);
      CHECK(std::abs(mapped - on_map(ix, iy)) < header_unit);
    }
  }
};

constexpr Axes cube_axes = {{{5, 0, 25}, {4, 0, 50}, {6, 0, 10}}};

TEST_CASE_FIXTURE(FileFixture, "a SEG-Y volume in any trace order, and its mirror image") {
  for (const Cube& cube : {Cube(), Cube{.along_x = std::polar(25.0, 1.0),
                                   .along_y = std::polar(50.0, 1 - std::acos(0.0)),
                                   .coordinates_at = 73}}) {
    TraceWriter writer = cube.traces();
    std::ranges::shuffle(writer.traces, std::mt19937(2));
    const auto file = write("v.sgy", writer.bytes());
    const GridFile read = read_grid({file});
    check_volume(read.grid, cube_axes, slope);
    cube.check_map(read);
    cube.check_map(read_grid({.file = file, .survey_units = LengthUnit::km, .units = "m/s"}));
    cube.check_map(read_grid({.file = file, .x = {.origin = -7}, .y = {.spacing = 3, .origin = 90}}));
    CHECK(logged("mirror image") == (cube.coordinates_at == 73));
  }
  CHECK_FALSE(logged("warning"));
  read_grid({write("v.sgy", Cube{.along_y = {-20, 40}}.traces().bytes())});
  CHECK(logged("10 degrees off a right angle"));
}

TEST_CASE_FIXTURE(FileFixture, "a SEG-Y volume that lacks traces") {
  TraceWriter writer = Cube().traces();
  for (const int trace : {19, 15, 14, 13, 12, 11, 10, 7, 6})
    writer.traces.erase(writer.traces.begin() + trace);
  const GridFile read = read_grid({write("v.sgy", writer.bytes())});
  const auto ragged = [](int ix, int iy, int iz) {
    const double last = slope(std::clamp(ix, 1, 3), 3, iz);
    return iy == 3 ? last : iy == 2 ? (slope(ix, 1, iz) + last) / 2 : slope(ix, iy, iz);
  };
  check_volume(read.grid, cube_axes, ragged);
  Cube().check_map(read);
  CHECK(logged("4 of the 15 bins have no trace"));
  check_volume(read_grid({.file = folder.path() / "v.sgy", .spacing = 10}).grid, tens(few), ragged);
  writer.traces.push_back(writer.traces[2]);
  check_refused({write("v.sgy", writer.bytes())}, "file",
                "traces 3 and 12 are both at inline 100, crossline 1");
}

TEST_CASE_FIXTURE(FileFixture, "a SEG-Y volume without usable coordinates") {
  const auto file = write("v.sgy", Cube{{}, {}}.traces().bytes());
  check_refused({file}, "spacing", "no coordinates");
  check_volume({.file = file, .spacing = 10}, tens(few));
  CHECK_FALSE(read_grid({.file = file, .spacing = 10}).to_map);
  check_refused({write("v.sgy", Cube{.along_y = {}}.traces().bytes())}, "spacing",
                "the same on every inline");
  TraceWriter writer = Cube().traces();
  writer.put<std::int64_t>(writer.traces[7], 181, 0);
  check_volume({write("v.sgy", writer.bytes())}, cube_axes);
  writer.put<std::int64_t>(writer.traces[7], 181, 5);
  check_refused({write("v.sgy", writer.bytes())}, "spacing", "off any regular grid");
  for (std::string& trace : writer.traces) writer.put<std::int16_t>(trace, 89, 2);
  check_refused({write("v.sgy", writer.bytes())}, "spacing", "degrees");
}

TEST_CASE_FIXTURE(FileFixture, "traces without line numbers are a volume by `shape`") {
  const Cube cube{.numbered = false};
  TraceWriter writer = cube.traces();
  const auto file = write("v.sgy", writer.bytes());
  const GridFile read = read_grid({.file = file, .x = {.count = 5}, .y = {.count = 4}});
  check_volume(read.grid, cube_axes, slope);
  cube.check_map(read);
  check_volume(read_grid({.file = file, .x = {.count = 4}, .y = {.count = 5}, .axes = "xyz"}).grid,
               {cube_axes[1], cube_axes[0], cube_axes[2]},
               [](int ix, int iy, int iz) { return slope(iy, ix, iz); });
  check_refused({.file = file, .y = {.count = 4}}, "shape", "has 20 traces");
  CHECK(read_grid({.file = write("v.sgy", Cube().traces().bytes()), .x = {.count = 20}, .spacing = 5})
            .grid.y.count == 0);
  writer.head.clear();
  check_volume(cubed({write("v.su", writer.bytes())}, few), tens(few));
}

}  // namespace
}  // namespace raytrace::formats
