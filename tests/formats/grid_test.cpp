#include <fmt/core.h>

#include <cmath>

#include "formats/support.hpp"
#include "npy_file.hpp"

namespace raytrace::formats {
namespace {

std::string listed(const std::vector<double>& values, std::size_t across, std::string_view separator = " ") {
  std::string lines;
  for (std::size_t i = 0; i < values.size(); ++i)
    lines += fmt::format("{}{}", values[i], (i + 1) % across == 0 ? "\n" : separator);
  return lines;
}

/// Rows of the ramp from the last node to the first; `row` takes x, z and the value.
std::string node_rows(const std::string& row, const std::vector<int>& depths = {0, 1, 2, 3, 4, 5}) {
  std::string rows;
  for (int ix = 0; ix < 5; ++ix) {
    for (const int iz : depths)
      rows.insert(0, fmt::format(fmt::runtime(row + "\n"), 20 * ix, 10 * iz, ramp(ix, iz)));
  }
  return rows;
}

TEST_CASE_FIXTURE(FileFixture, "a raw grid is read in either order, precision and byte order") {
  check_ramp(shaped({write("v.bin", packed<float>(ramp_values(5, 6)))}), five_x, six_z);
  CHECK(logged("shape: x 5 by z 6 (survey), axes [x, z] (default)"));
  CHECK(logged("x: spacing 20 m (survey), origin 0 m (default)"));
  CHECK(logged("units m/s (default), range 1500 to 1935 m/s"));
  const auto file =
      write("v.dat", packed<double>(ramp_values(4200, 70, false), std::endian::big));  // several tiles
  check_ramp(shaped({.file = file,
                     .quantity = Quantity::q,
                     .dtype = "float64",
                     .endian = "big",
                     .x = {.origin = 5e5},
                     .axes = "zx"},
                    4200, 70),
             {4200, 5e5, 20}, {70, 0, 10});
  CHECK_FALSE(logged("warning"));
}

TEST_CASE_FIXTURE(FileFixture, "what a raw file leaves open is asked for by key") {
  const auto file = write("v.bin", packed<double>(ramp_values(5, 6)));
  check_refused({file}, "shape", "60 values");
  check_refused(shaped({file}), "dtype", "float64");
  check_refused(shaped({file}, 7, 6), "shape", "10 x 6 would fit");
  check_refused(shaped({file}, 2'000'000'000, 2'000'000'000), "shape", "limit");
  check_refused({.file = file, .dtype = "float64", .x = {.count = 5}, .z = {.count = 6}}, "spacing",
                "along x");
  check_refused(shaped({.file = file, .dataset = "vp"}), "dataset", "does not apply");
  check_refused(shaped({.file = file, .format = "sgy"}), "format", "segy");
  check_refused(shaped({folder.path()}), "file", "folder");
  check_refused(shaped({folder.path() / "absent.bin"}), "file", "absent.bin");
}

TEST_CASE_FIXTURE(FileFixture, "values are converted to the survey's units") {
  const auto convert = [&](double stored, const char* units, LengthUnit survey,
                           Quantity quantity = Quantity::vp) {
    const auto file = write("v.bin", packed<double>({stored, stored, stored, stored}));
    return read_grid(shaped({.file = file,
                             .quantity = quantity,
                             .survey_units = survey,
                             .dtype = "float64",
                             .units = units},
                            2, 2))
        .grid.at(1, 1);
  };
  CHECK(convert(2, "km/s", LengthUnit::m) == 2000);
  CHECK(convert(2000, "m s-1", LengthUnit::km) == 2);
  CHECK(convert(10000, "ft/s", LengthUnit::m) == doctest::Approx(3048));
  CHECK(convert(0.0005, "s/m", LengthUnit::m) == doctest::Approx(2000));
  CHECK(convert(0.5, "s/km", LengthUnit::ft) == doctest::Approx(2000 / 0.3048));
  CHECK(convert(0.25, "s2/km2", LengthUnit::m) == 2000);
  CHECK(convert(2.5, "g/cm3", LengthUnit::km, Quantity::density) == 2500);
  check_refused([&] { convert(2, "km/s", LengthUnit::m, Quantity::density); }, "units", "kg/m3");
}

TEST_CASE_FIXTURE(FileFixture, "an implausible median is refused unless the survey states the units") {
  const auto file = write("v.bin", packed<float>({0, 0, 0, NAN, 1.5, 2.5}));
  for (const Quantity quantity : {Quantity::vp, Quantity::vs, Quantity::density}) {
    check_refused(shaped({.file = file, .quantity = quantity}, 2, 3), "units", "2.5");
  }
  CHECK(std::isnan(read_grid(shaped({.file = file, .survey_units = LengthUnit::km}, 2, 3)).grid.at(1, 0)));
  CHECK_FALSE(logged("warning"));
  CHECK(read_grid(shaped({.file = file, .units = "m/s"}, 2, 3)).grid.at(1, 2) == 2.5);
  CHECK(logged("warning"));
  check_refused(shaped({.file = file, .endian = "big", .units = "m/s"}, 2, 3), "units", "endian");
}

TEST_CASE_FIXTURE(FileFixture, "only a transposed raw grid draws a warning") {
  for (const auto& [nx, nz] : {std::pair(101, 61), {40, 400}, {200, 100}}) {
    for (const double dip : {0.0, 1.0}) {
      std::vector<double> values(nx * nz);
      for (int i = 0; i < nx * nz; ++i)
        values[i] = 1500 + 5 * (i % nz) * dip + 3 * std::div(i, nz).quot * (1 - dip);
      read_grid(shaped({write("v.bin", packed<float>(values))}, nx, nz));
    }
  }
  CHECK_FALSE(logged("warning"));
  read_grid(shaped({write("v.bin", packed<float>(ramp_values(101, 61, false)))}, 101, 61));
  CHECK(logged("axes: [z, x]"));
}

TEST_CASE_FIXTURE(FileFixture, "NumPy arrays are read in C and Fortran order") {
  const auto c_order = write(
      "v.npy", npy(">f8", "(6, 1, 5)", false, packed<double>(ramp_values(5, 6, false), std::endian::big)));
  check_refused(spaced({c_order}), "axes", "6 x 5");
  check_ramp(spaced({.file = c_order, .axes = "zx"}), five_x, six_z);
  check_refused(shaped({.file = c_order, .axes = "xz"}), "shape", "6 nodes along x");
  const auto fortran = write("unnamed", npy("<i2", "(6, 5)", true, packed<std::int16_t>(ramp_values(5, 6))));
  check_ramp(spaced({.file = fortran, .axes = "zx"}), five_x, six_z);
  check_ramp(shaped({write("v.npy", npy("<f4", "(30,)", false, packed<float>(ramp_values(5, 6))))}), five_x,
             six_z);
  check_refused({write("v.npy", npy("<f4", "(60000, 60000)", false, "1234"))}, "file", "4 bytes");
  check_refused({write("v.npy", npy("<f4", "(2, 2, 2, 2)", false, ""))}, "file", "2-D");
  check_refused({write("v.npy", npy("<c8", "(2, 2)", false, ""))}, "file", "<c8");
}

TEST_CASE_FIXTURE(FileFixture, "RSF headers") {
  const std::string axes =
      "sfspike it's\n\tn1=9 n1=6 n2=5 d1=0.01 d2=0.02 unit1=\"km\" unit2=km title=\"a n2=7\" ";
  const auto data = write("my data@", packed<float>(ramp_values(5, 6)));
  const auto moved = write("v.rsf", axes + "o2=1 in=\"/moved/away/my data@\"");
  check_ramp({moved}, {5, 1000, 20}, six_z);
  CHECK(read_grid({moved}).sources == std::vector{moved, data});
  check_ramp({write("v.H", axes + "data_format=xdr_float in=stdin\n\x0C\x0C\x04" +
                               packed<float>(ramp_values(5, 6), std::endian::big))},
             five_x, six_z);
  check_ramp({write("v.rsf",
                    axes + "data_format=ascii_float in=stdin\n\x0C\x0C\x04" + listed(ramp_values(5, 6), 8))},
             five_x, six_z);
  check_refused({write("v.rsf", axes + "in=absent@")}, "file", "absent@");

  const std::string whole = axes + "in=\"my data@\" ";
  check_refused({write("v.rsf", whole + "n2=50000")}, "file", "120 bytes");
  check_ramp({.file = folder.path() / "v.rsf", .x = {.count = 5}}, five_x, six_z);
  check_refused({write("v.rsf", whole + "n3=2 n4=2")}, "shape", "4 axes");
  check_refused({write("v.rsf", whole + "unit1=s")}, "spacing", "'s'");
  check_refused({write("v.rsf", whole + "unit1=\"\"")}, "spacing", "0.01 m");
  check_refused({write("v.rsf", whole + "unit=km/s")}, "units", "km/s");
  check_ramp({.file = folder.path() / "v.rsf", .units = "m/s"}, five_x, six_z);
}

TEST_CASE_FIXTURE(FileFixture, "descending axes are turned round") {
  std::vector<double> values = ramp_values(5, 6, false);
  std::reverse(values.begin(), values.end());
  const auto file = write(
      "v.rsf", "n1=5 o1=80 d1=-20 n2=6 o2=50 d2=-10 label2=Depth\n\x0C\x0C\x04" + packed<float>(values));
  check_ramp({file}, five_x, six_z);
  check_ramp({.file = file, .x = {.spacing = 3}, .z = {.origin = 7}}, {5, 0, 3}, {6, 7, 10});
  CHECK(logged("turned round"));
}

TEST_CASE_FIXTURE(FileFixture, "text lists and matrices") {
  const std::vector<double> values = ramp_values(5, 6);
  check_ramp(shaped({write("v.dat", listed(values, 1))}), five_x, six_z);
  check_ramp(shaped({write("v.dat", "Model 7\n" + listed(values, 8))}), five_x, six_z);
  std::string commas = "vp (km/s)\r\n";
  for (const int value : values) commas += fmt::format("{},{:03}0\r\n", value / 1000, value % 1000);
  check_ramp(shaped({write("v.csv", commas)}), five_x, six_z);

  const auto matrix = write("v.csv", listed(ramp_values(5, 6, false), 5, ","));
  check_refused(spaced({matrix}), "axes", "6 x 5");
  check_refused(shaped({matrix}), "axes", "6 x 5");
  check_ramp(spaced({.file = matrix, .axes = "zx"}), five_x, six_z);
  check_ramp(spaced({.file = write("v.txt", listed(ramp_values(5, 3), 3)), .axes = "xz"}), five_x,
             {3, 0, 10});
  check_refused(spaced({write("v.txt", listed(values, 8))}), "file", "v.txt:4");
  check_refused(spaced({.file = write("v.txt", "z 0 10 20\n" + listed(ramp_values(4, 4), 4)), .axes = "xz"}),
                "file", "v.txt:1");
}

TEST_CASE_FIXTURE(FileFixture, "a text file longer than the read buffer loses no line") {
  for (const char* line_end : {"\r\n", "\r"}) {
    const std::string lines = listed(ramp_values(500, 400), 1'000'000, line_end);
    REQUIRE(lines.size() > 1 << 20);
    check_ramp(shaped({.file = write("v.txt", lines), .quantity = Quantity::q}, 500, 400), {500, 0, 20},
               {400, 0, 10});
    check_refused(shaped({write("v.txt", lines + "?")}, 163, 1227), "file", "v.txt:200001:");
  }
}

TEST_CASE_FIXTURE(FileFixture, "text with a node a row") {
  check_ramp({write("v.xyz", node_rows("{} {} {}"))}, five_x, six_z);
  check_ramp({write("v.xyz", "# z x vp\n" + node_rows("{1} {0} {2}"))}, five_x, six_z);
  check_ramp({.file = write("v.xyz", node_rows("{1} {0} {2}")), .axes = "zx"}, five_x, six_z);
  const auto named = write("v.csv", "vs;Vp (ft/s);X [km];y;Elevation\n" + node_rows("0;{2};{0};5;-{1}"));
  check_ramp({named}, {5, 0, 20000}, six_z, 0.3048);
  CHECK(read_grid({.file = named, .quantity = Quantity::vs}).grid.at(2, 2) == 0);
  check_refused({.file = named, .quantity = Quantity::q}, "dataset", "vs or Vp");
  check_refused({write("v.xyz", "x y v\n" + node_rows("{} {} {}"))}, "axes", "line 1");
  check_refused({write("v.xyz", node_rows("{} {} {}") + "0 0 1500\n")}, "file", "v.xyz:31");
  check_refused({write("v.xyz", node_rows("{} {} {}") + "100 0 1500\n")}, "file", "36 nodes");
}

TEST_CASE_FIXTURE(FileFixture, "uneven axes are resampled") {
  check_ramp({write("v.xyz", node_rows("{} {} {}", {0, 1, 3, 5}))}, five_x, six_z);
  CHECK(logged("4 uneven nodes resampled linearly to 6"));
  const model::Grid grid =
      read_grid({write("v.xyz", "0 0 100\n0 1 100\n1e-3 0 100\n1e-3 1 100\n1e4 0 200\n1e4 1 200\n")}).grid;
  CHECK(grid.x.count == 2001);
  CHECK(grid.at(1000, 1) == doctest::Approx(150));
}

TEST_CASE("formulas") {
  CHECK(sample_formula("2000 - 500*exp(-(x - 20)^2/40**2) + z", "xz", {five_x, six_z}, {}).at(3, 2) ==
        doctest::Approx(2020 - 500 / std::exp(1)));
  CHECK(sample_formula("z >= 20 ? log(x) : pi", "xz", {five_x, six_z}, {}).at(1, 2) ==
        doctest::Approx(std::log(20)));
  const auto refused = [](const char* formula, const char* words) {
    check_refused([&] { sample_formula(formula, "xz", {five_x, six_z}, {}); }, "formula", words);
  };
  refused("2000 + depht", "'depht' is unknown");
  refused("1500 + 0,5*z", "comma");
  refused("z = 20 ? 1 : 2", "==");
  refused("(z", "parenthesis");
  check_refused([] { sample_formula("1", "xz", {{2'000'000, 0, 1}, six_z}, {}); }, "spacing", "limit");
}

}  // namespace
}  // namespace raytrace::formats
