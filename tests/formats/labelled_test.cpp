#include <hdf5_hl.h>
#include <netcdf.h>

#include <cmath>

#include "base/hdf5.hpp"
#include "formats/support.hpp"

namespace raytrace::formats {
namespace {

using hdf5::Handle;

struct Hdf5Fixture : FileFixture {
  Hdf5Fixture() { hdf5::prepare(); }

  /// Float32; left unwritten if there are no values.
  Handle add(const char* name, const std::vector<hsize_t>& sides, const std::vector<double>& values,
             const std::vector<hsize_t>& chunk = {}) const {
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    if (!chunk.empty()) {
      H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data());
      H5Pset_deflate(creation, 1);
    }
    const Handle space(H5Screate_simple(static_cast<int>(sides.size()), sides.data(), nullptr));
    Handle dataset(H5Dcreate2(file, name, H5T_IEEE_F32BE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    if (!values.empty()) H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    return dataset;
  }

  std::filesystem::path path = folder.path() / "v.model";
  Handle file{H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)};
};

TEST_CASE_FIXTURE(Hdf5Fixture, "plain HDF5 arrays") {
  add("a", {6, 5}, ramp_values(5, 6, false));
  add("b", {1, 100, 1500}, ramp_values(100, 1500), {1, 48, 100});
  add("unwritten", {60000, 60000}, {}, {100, 100});
  file.close();
  check_refused({path}, "dataset", "a, b or unwritten");
  check_refused({.file = path, .dataset = "c"}, "dataset", "'c'");
  check_refused(spaced({.file = path, .dataset = "a"}), "axes", "6 x 5");
  check_ramp(spaced({.file = path, .dataset = "/a", .axes = "zx"}), five_x, six_z);
  check_ramp(spaced({.file = path, .dataset = "b", .axes = "xz"}), {100, 0, 20}, {1500, 0, 10});
  check_refused(spaced({.file = path, .dataset = "unwritten", .axes = "xz"}), "file", "could hold");
  std::filesystem::resize_file(path, 2000);
  check_refused({path}, "file", "cut short");
}

TEST_CASE_FIXTURE(Hdf5Fixture, "HDF5 dimension scales and units") {
  {
    const Handle vp = add("vp", {6, 5}, ramp_values(5, 6, false));
    H5DSattach_scale(vp, add("depth", {6}, {0, 0.01, 0.02, 0.03, 0.04, 0.05}), 0);
    H5DSattach_scale(vp, add("x", {5}, {100, 120, 140, 160, 180}), 1);
    H5LTset_attribute_string(file, "depth", "units", "kilometres");
    H5LTset_attribute_string(file, "vp", "units", "ft/s");
  }
  file.close();
  check_ramp({path}, {5, 100, 20}, six_z, 0.3048);
  CHECK(logged("units ft/s (file)"));
}

/// Packed shorts over (elevation, x), with the elevations rising and one value missing if `gap`.
void write_netcdf(const std::filesystem::path& path, int kind, bool by_record, bool gap = false) {
  int file = 0, dimensions[2], elevation = 0, x = 0, velocity = 0;
  REQUIRE(nc_create(path.c_str(), kind, &file) == NC_NOERR);
  nc_def_dim(file, "elevation", by_record ? NC_UNLIMITED : 6, &dimensions[0]);
  nc_def_dim(file, "x", 5, &dimensions[1]);
  nc_def_var(file, "velocity", NC_SHORT, 2, dimensions, &velocity);
  nc_def_var(file, "x", NC_FLOAT, 1, &dimensions[1], &x);
  nc_def_var(file, "elevation", NC_DOUBLE, 1, &dimensions[0], &elevation);
  nc_put_att_text(file, x, "units", 2, "km");
  nc_put_att_text(file, velocity, "units", 6, "km s-1");
  const double scale = 1e-3;
  nc_put_att_double(file, velocity, "scale_factor", NC_DOUBLE, 1, &scale);
  nc_enddef(file);
  const double xs[] = {0, 0.02, 0.04, 0.06, 0.08};
  nc_put_var_double(file, x, xs);
  for (std::size_t row = 0; row < 6; ++row) {
    const double height = 10 * (static_cast<double>(row) - 5);
    nc_put_var1_double(file, elevation, &row, &height);
    for (std::size_t ix = gap && row == 0 ? 1 : 0; ix < 5; ++ix) {
      const std::size_t node[] = {row, ix};
      const double value = ramp(static_cast<double>(ix), -height / 10);
      nc_put_var1_double(file, velocity, node, &value);
    }
  }
  REQUIRE(nc_close(file) == NC_NOERR);
}

TEST_CASE_FIXTURE(FileFixture, "netCDF of every kind") {
  const std::filesystem::path path = folder.path() / "v.grd";
  for (const int kind : {NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4}) {
    for (const bool by_record : {false, true}) {
      CAPTURE(kind);
      write_netcdf(path, kind, by_record);
      check_ramp({path}, five_x, six_z);
      check_refused({.file = path, .dataset = "x"}, "dataset", "velocity");
      std::filesystem::resize_file(path, file_size(path) - 1);
      check_refused({path}, "file", "cut short");
    }
  }
  write_netcdf(path, NC_NETCDF4, false, true);
  CHECK(std::isnan(read_grid({path}).grid.at(0, 5)));
  CHECK_FALSE(logged("HDF5"));
}

TEST_CASE_FIXTURE(FileFixture, "a netCDF name that looks like a URL is a local path") {
  write_netcdf(folder.path() / "v.nc", NC_CLOBBER, false);
  const std::string url = "file://" + (folder.path() / "v.nc").string() + "#mode=bytes";
  check_refused({.file = url, .format = "netcdf"}, "file", "No such file");
}

}  // namespace
}  // namespace raytrace::formats
