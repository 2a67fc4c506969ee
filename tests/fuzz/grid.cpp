#include <cmath>

#include "formats/grids/grid_format.hpp"
#include "formats/grids/labelled_array.hpp"
#include "fuzz/scratch_input.hpp"

namespace raytrace::formats {
namespace {

/// A format's name; "detect" for its detection; "netcdf" for the walk through a netCDF-3 header.
constexpr std::string_view target = FUZZ_TARGET;

/// The bits of an input's first byte. seeds.py has the same.
enum OptionBit : unsigned {
  with_shape = 1,
  with_spacing = 2,
  with_axes = 4,
  x_first = 8,
  as_surface = x_first,  ///< in place of a volume, whose axes are fixed
  with_units = 16,
  with_dtype = 32,
  with_inline = 64,
  with_crossline = 128,
  with_y = with_inline | with_crossline,
};

/// Turns the request for a section into one for a surface, or else a volume.
void ask_for_y(GridRequest& request, bool surface) {
  request.y = request.z;
  if (!request.axes.empty()) request.axes = surface ? "yx" : "zxy";
  if (surface) request.quantity = Quantity::depth;
}

/// As a user would stop the run. Only after this warning may a small file take much memory.
void heed_swelling(Log::Level /*level*/, std::string_view message) {
  if (message.find("are so uneven along") != std::string_view::npos) throw InputError(std::string(message));
}

GridRequest request_for(unsigned options, const std::filesystem::path& file) {
  GridRequest request{.file = file, .log = Log(heed_swelling)};
  if (target != "detect") request.format = target;
  if ((options & with_shape) != 0) request.x.count = 3, request.z.count = 4;
  if ((options & with_spacing) != 0) request.x.spacing = request.z.spacing = 10;
  if ((options & with_axes) != 0) request.axes = (options & x_first) != 0 ? "xz" : "zx";
  if ((options & with_units) != 0) request.units = "s2/km2";
  if ((options & with_dtype) != 0) request.dtype = "int16";
  if ((options & with_y) == with_inline) request.inline_number = 1;
  if ((options & with_y) == with_crossline) request.crossline_number = 1;
  if ((options & with_y) == with_y) ask_for_y(request, (options & as_surface) != 0);
  return request;
}

void read(unsigned options, const std::filesystem::path& file) {
  if (target == "netcdf") return check_classic_netcdf(BinaryFile(file));
  if (target == "detect") return require(!choose_format(request_for(options, file)).name.empty());
  const model::Grid grid = read_grid(request_for(options, file)).grid;
  for (const model::Axis& axis : {grid.x, grid.is_volume() ? grid.y : grid.x, grid.z})
    require(axis.count > 1 && axis.spacing > 0 && std::isfinite(axis.last()));
}

}  // namespace
}  // namespace raytrace::formats

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // An RSF header names its data file, which must not lead out of the scratch and working folders.
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (raytrace::formats::target == "rsf" && input.find('/') != std::string_view::npos) return 0;
  return raytrace::read_as_file(data, size, raytrace::formats::read);
}
