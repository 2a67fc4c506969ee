#include "export/vtk_file.hpp"

namespace raytrace::exports {
namespace {

/// Of fixed length and with no terminator, as older readers need.
void write_word(hid_t group, const std::string& name, std::string_view word) {
  const hdf5::Handle text = store::owned(H5Tcopy(H5T_C_S1));
  store::checked(H5Tset_size(text, word.size()));
  store::checked(H5Tset_strpad(text, H5T_STR_NULLPAD));
  store::write_attribute(group, name, text, store::make_space({}), word.data());
}

}  // namespace

VtkFile::VtkFile(const StopRequest& stop, store::StagedFile& staged)
    : stop_(stop),
      staged_(staged),
      file_(store::owned(
          H5Fcreate(staged.paths().partial.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, store::write_access()))) {}

void VtkFile::write(const Context& context, const std::filesystem::path& file, std::string_view type,
                    const std::function<void(VtkFile&)>& fill) {
  store::StagedFile staged(context, file);
  try {
    VtkFile vtk(context.stop, staged);
    vtk.set("Version", std::vector<std::int64_t>{1, 0});
    write_word(store::require_group(vtk.file_, "VTKHDF"), "Type", type);
    fill(vtk);
    store::checked(H5Fflush(vtk.file_, H5F_SCOPE_LOCAL));
    if (!vtk.file_.close()) throw store::Hdf5Error();
  } catch (const store::Hdf5Error& error) {
    store::fail_to_write(file, error.what());
  }
  staged.publish();
}

void VtkFile::set(const std::string& attribute, const result::Attribute& value) {
  store::write_attribute(store::require_group(file_, "VTKHDF"), attribute, value);
}

void VtkFile::set_scalars(const std::string& name) {
  write_word(store::require_group(file_, "VTKHDF/PointData"), "Scalars", name);
}

hdf5::Handle VtkFile::create(const std::string& name, result::Type type, const std::vector<hsize_t>& sizes) {
  return store::create_dataset(file_, "VTKHDF/" + name, store::native_type(type), store::make_space(sizes));
}

void VtkFile::add_sizes(std::int64_t points, std::int64_t cells, std::int64_t corners,
                        std::int64_t cell_type) {
  const auto add_all = [&](const char* name, result::Type type, std::int64_t count, std::int64_t value) {
    add<std::int64_t>(name, type, {count}, [value](std::int64_t) { return value; });
  };
  add_all("NumberOfPoints", result::Type::i64, 1, points);
  add_all("NumberOfCells", result::Type::i64, 1, cells);
  add_all("NumberOfConnectivityIds", result::Type::i64, 1, corners);
  add_all("Types", result::Type::u8, cells, cell_type);
}

void VtkFile::put(hid_t dataset, const std::vector<hsize_t>& corner, const std::vector<hsize_t>& box,
                  result::Type type, std::span<const std::byte> values) {
  stop_.throw_if_made();
  const hdf5::Handle space = store::owned(H5Dget_space(dataset));
  store::checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, corner.data(), nullptr, box.data(), nullptr));
  store::checked(
      H5Dwrite(dataset, store::native_type(type), store::make_space(box), space, H5P_DEFAULT, values.data()));
  staged_.wrote(std::ssize(values));
}

}  // namespace raytrace::exports
