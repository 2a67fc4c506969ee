#include <netcdf.h>
#include <netcdf_mem.h>

#include <utility>

#include "base/hdf5.hpp"
#include "base/text.hpp"
#include "formats/grids/datasets.hpp"
#include "formats/grids/labelled_array.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

class NetcdfFile {
 public:
  /// The library would take a name that looks like a URL for one, and no canonical path does.
  explicit NetcdfFile(const std::filesystem::path& path) : path_(path) {
    hdf5::prepare();
    std::error_code unresolved;
    const std::filesystem::path local = canonical(path, unresolved);
    int status = nc_open(local.c_str(), NC_NOWRITE, &id_);
    // The library cannot be told to do without HDF5's lock, which another program may hold and some cluster
    // file systems lack. It takes none on memory.
    if (status == NC_EHDFERR) {
      check_hdf5_opens(path);
      const BinaryFile file(path);
      mapped_ = file.map();
      status = nc_open_mem(local.c_str(), NC_NOWRITE, file.size(), mapped_.get(), &id_);
    }
    check(status);
  }
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile() { nc_close(id_); }

  int id() const { return id_; }

  void check(int status) const {
    if (status == NC_NOERR) return;
    nc_close(std::exchange(id_, -1));  // HDF5 does not open a file twice with different properties
    refuse_missing_filter(path_);
    refuse("file", path_, "cannot be read as netCDF ({}); copy it again if it was cut short",
           nc_strerror(status));
  }

 private:
  std::filesystem::path path_;
  std::shared_ptr<void> mapped_;
  mutable int id_ = -1;
};

struct Variable {
  std::shared_ptr<const NetcdfFile> file;
  int group = 0, id = 0;
  std::string name;  ///< with its group's path
  nc_type type = NC_NAT;
  std::vector<int> dimensions;
  std::vector<std::int64_t> counts;

  bool numeric() const { return type != NC_CHAR && type < NC_STRING; }
};

using NetcdfName = std::array<char, NC_MAX_NAME + 1>;

Variable inquire(const std::shared_ptr<const NetcdfFile>& file, int group, int id,
                 const std::string& prefix) {
  Variable variable{file, group, id};
  NetcdfName name{};
  int rank = 0;
  file->check(nc_inq_var(group, id, name.data(), &variable.type, &rank, nullptr, nullptr));
  variable.name = prefix + name.data();
  variable.dimensions.resize(rank);
  file->check(nc_inq_vardimid(group, id, variable.dimensions.data()));
  for (const int dimension : variable.dimensions) {
    std::size_t count = 0;
    file->check(nc_inq_dimlen(group, dimension, &count));
    variable.counts.push_back(static_cast<std::int64_t>(count));
  }
  return variable;
}

void list_variables(const std::shared_ptr<const NetcdfFile>& file, int group, const std::string& prefix,
                    std::vector<Variable>& variables) {
  int count = 0;
  file->check(nc_inq_nvars(group, &count));
  for (int id = 0; id < count; ++id) variables.push_back(inquire(file, group, id, prefix));
  file->check(nc_inq_grps(group, &count, nullptr));
  std::vector<int> children(count);
  file->check(nc_inq_grps(group, nullptr, children.data()));
  for (const int child : children) {
    NetcdfName name{};
    file->check(nc_inq_grpname(child, name.data()));
    list_variables(file, child, prefix + name.data() + "/", variables);
  }
}

std::string netcdf_text(const Variable& variable, const char* name) {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(variable.group, variable.id, name, &type, &length) != NC_NOERR) return {};
  std::string value;
  if (type == NC_CHAR) {
    value.resize(length);
    variable.file->check(nc_get_att_text(variable.group, variable.id, name, value.data()));
  } else if (char* held = nullptr; type == NC_STRING && length == 1) {
    variable.file->check(nc_get_att_string(variable.group, variable.id, name, &held));
    value = held == nullptr ? "" : held;
    nc_free_string(1, &held);
  }
  return value.substr(0, value.find('\0'));
}

NumberAttribute netcdf_numbers(const Variable& variable, const char* name) {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(variable.group, variable.id, name, &type, &length) != NC_NOERR) return {};
  std::vector<double> values(length);
  if (nc_get_att_double(variable.group, variable.id, name, values.data()) != NC_NOERR) return {};
  return {values, type == NC_FLOAT || type == NC_DOUBLE};
}

NumberType netcdf_type(const Variable& variable) {
  using Kind = NumberType::Kind;
  const nc_type type = variable.type;
  std::size_t bytes = 0;
  variable.file->check(nc_inq_type(variable.group, type, nullptr, &bytes));
  const bool is_signed = type == NC_BYTE || type == NC_SHORT || type == NC_INT || type == NC_INT64;
  return {type == NC_FLOAT || type == NC_DOUBLE ? Kind::floating
          : is_signed                           ? Kind::signed_integer
                                                : Kind::unsigned_integer,
          static_cast<std::int64_t>(bytes)};
}

Attributes netcdf_attributes(const Variable& variable) {
  return {netcdf_type(variable), [=](const char* name) { return netcdf_text(variable, name); },
          [=](const char* name) { return netcdf_numbers(variable, name); }};
}

/// Its coordinates are the 1-D variable of the same name.
Dimension netcdf_dimension(const Variable& array, std::size_t index, const std::vector<Variable>& variables) {
  NetcdfName name{};
  array.file->check(nc_inq_dimname(array.group, array.dimensions[index], name.data()));
  Dimension dimension{.name = name.data()};
  for (const Variable& variable : variables) {
    if (variable.dimensions != std::vector{array.dimensions[index]} || !variable.numeric() ||
        std::filesystem::path(variable.name).filename() != dimension.name)
      continue;
    dimension.coordinates.resize(variable.counts[0]);
    array.file->check(nc_get_var_double(variable.group, variable.id, dimension.coordinates.data()));
    dimension.attributes = netcdf_attributes(variable);
  }
  return dimension;
}

/// Cell bounds are 2-D too, but belong to a coordinate.
std::vector<Dataset> netcdf_grids(const std::vector<Variable>& variables) {
  std::vector<Dataset> grids;
  for (const Variable& variable : variables) {
    if (!variable.numeric() || !is_grid(variable.counts)) continue;
    grids.push_back({variable.name, variable.counts,
                     [&](std::size_t index) { return netcdf_dimension(variable, index, variables); }});
  }
  for (const Variable& variable : variables) {
    const std::string bounds(text::trim(netcdf_text(variable, "bounds")));
    std::erase_if(grids, [&](const Dataset& grid) { return grid.name == bounds; });
  }
  return grids;
}

LabelledArray describe_variable(const Variable& variable, const std::vector<Variable>& variables) {
  LabelledArray array{
      .name = variable.name, .counts = variable.counts, .attributes = netcdf_attributes(variable)};
  int storage = NC_CONTIGUOUS;
  std::vector<std::size_t> chunk(variable.counts.size());
  if (nc_inq_var_chunking(variable.group, variable.id, &storage, chunk.data()) == NC_NOERR &&
      storage == NC_CHUNKED)
    array.chunk = {chunk.begin(), chunk.end()};
  constexpr std::pair<nc_type, double> fills[] = {{NC_SHORT, NC_FILL_SHORT}, {NC_USHORT, NC_FILL_USHORT},
                                                  {NC_INT, NC_FILL_INT},     {NC_UINT, NC_FILL_UINT},
                                                  {NC_FLOAT, NC_FILL_FLOAT}, {NC_DOUBLE, NC_FILL_DOUBLE}};
  for (const auto& [type, fill] : fills) {
    if (type == variable.type) array.default_fill = fill;
  }
  array.dimension = [=](std::size_t index) { return netcdf_dimension(variable, index, variables); };
  array.read = [=](const auto& start, const auto& counts, std::span<double> values) {
    const std::vector<std::size_t> from(start.begin(), start.end());
    const std::vector<std::size_t> sides(counts.begin(), counts.end());
    variable.file->check(
        nc_get_vara_double(variable.group, variable.id, from.data(), sides.data(), values.data()));
  };
  return array;
}

}  // namespace

StoredGrid open_netcdf(const GridRequest& request) {
  const BinaryFile bytes(request.file);
  check_classic_netcdf(bytes);
  const auto file = std::make_shared<const NetcdfFile>(request.file);
  std::vector<Variable> variables;
  list_variables(file, file->id(), "", variables);
  const std::vector<Dataset> grids = netcdf_grids(variables);
  const std::string name = choose_dataset(request, grids);
  for (const Variable& variable : variables) {
    if ((variable.name != name && "/" + variable.name != name) || !variable.numeric() ||
        !is_grid(variable.counts))
      continue;
    return to_stored_grid(describe_variable(variable, variables), "netCDF", bytes, request);
  }
  refuse_dataset(request, grids);
}

}  // namespace raytrace::formats
