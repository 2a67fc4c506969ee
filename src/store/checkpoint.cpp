#include "store/checkpoint.hpp"

#include <fmt/core.h>

#include <span>
#include <string_view>

#include "store/checkpoint_v1.hpp"
#include "store/checksum.hpp"
#include "store/hdf5_objects.hpp"

// A checkpoint is an HDF5 file, which h5dump can show, with a checksum after its end. It is put together in
// memory, since a failed write upsets the library, and the library sees it again only if the checksum is
// right.
namespace raytrace::store {
namespace {

/// Rises whenever the content changes; the versions before it then need a migration.
constexpr std::int64_t checkpoint_version = 3;
constexpr std::int64_t first_with_checksums = 3;

hdf5::Handle access_in_memory() {
  constexpr std::size_t growth_bytes = 1 << 16;
  hdf5::Handle access = hdf5::file_access();
  checked(H5Pset_fapl_core(access, growth_bytes, /*backing_store=*/false));
  return access;
}

/// A list is a string of bytes or a vector of int64.
template <class List>
hid_t item_type() {
  return sizeof(typename List::value_type) == 1 ? H5T_NATIVE_UINT8 : H5T_NATIVE_INT64;
}

template <class List>
void write_list(hid_t file, const std::string& path, const List& list) {
  const hdf5::Handle dataset = create_dataset(file, path, item_type<List>(), make_space({list.size()}));
  if (!list.empty())
    checked(H5Dwrite(dataset, item_type<List>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, list.data()));
}

template <class List = std::vector<std::int64_t>>
List read_list(hid_t file, const std::string& path) {
  const hdf5::Handle dataset = owned(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
  List list(sizes_of(dataset).at(0), 0);
  if (!list.empty()) checked(H5Dread(dataset, item_type<List>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, list.data()));
  return list;
}

/// The pieces lie end to end in one dataset, as there can be thousands.
void write_pieces(hid_t file, const std::vector<Structure::Piece>& pieces) {
  std::vector<std::int64_t> offsets, sizes;
  std::string bytes;
  for (const Structure::Piece& piece : pieces) {
    offsets.push_back(piece.offset);
    sizes.push_back(std::ssize(piece.bytes));
    bytes += piece.bytes;
  }
  write_list(file, "structure/offsets", offsets);
  write_list(file, "structure/sizes", sizes);
  write_list(file, "structure/bytes", bytes);
}

std::vector<Structure::Piece> read_pieces(hid_t file) {
  const auto offsets = read_list(file, "structure/offsets");
  const auto sizes = read_list(file, "structure/sizes");
  const auto bytes = read_list<std::string>(file, "structure/bytes");
  std::vector<Structure::Piece> pieces;
  for (std::size_t i = 0, start = 0; i < offsets.size(); start += sizes[i++]) {
    pieces.push_back({offsets[i], bytes.substr(start, sizes.at(i))});
  }
  return pieces;
}

/// The library wants a `name` that no file has, but does not write there.
std::string image_of(const Checkpoint& checkpoint, const std::filesystem::path& name) {
  const hdf5::Handle file = owned(H5Fcreate(name.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access_in_memory()));

  result::Attributes attributes = attributes_of(checkpoint.record);
  attributes["checkpoint_version"] = checkpoint_version;
  attributes["columns"] = checkpoint.columns;
  attributes["partial_file_size"] = checkpoint.structure.file_size;
  for (const auto& [key, value] : attributes) write_attribute(file, key, value);
  write_list(file, "finished_bytes", checkpoint.bytes);
  write_list(file, "checksums", checkpoint.checksums);
  for (std::size_t column = 0; column < checkpoint.sums.size(); ++column) {
    write_list(file, fmt::format("sums/{}", column), checkpoint.sums[column]);
  }
  write_pieces(file, checkpoint.structure.pieces);

  checked(H5Fflush(file, H5F_SCOPE_LOCAL));
  std::string image(checked(H5Fget_file_image(file, nullptr, 0)), '\0');
  checked(H5Fget_file_image(file, image.data(), image.size()));
  return image;
}

/// Not H5LTopen_file_image, which leaks. Here too, no file may have the `name`.
std::optional<Checkpoint> from_image(std::span<char> image, const std::filesystem::path& name) {
  const hdf5::Handle access = access_in_memory();
  checked(H5Pset_file_image(access, image.data(), image.size()));
  const hdf5::Handle file = owned(H5Fopen(name.c_str(), H5F_ACC_RDONLY, access));
  const result::Attributes attributes = read_attributes(file);
  const auto version = result::value_of<std::int64_t>(attributes, "checkpoint_version");
  if (version > checkpoint_version) return std::nullopt;
  Checkpoint checkpoint = {
      {.record = result::record_from(attributes), .bytes = read_list(file, "finished_bytes")},
      result::value_of<std::string>(attributes, "columns"),
      {result::value_of<std::int64_t>(attributes, "partial_file_size"), read_pieces(file)}};
  for (std::size_t column = 0; column < checkpoint.bytes.size(); ++column) {
    checkpoint.sums.push_back(read_list(file, fmt::format("sums/{}", column)));
  }
  if (version >= first_with_checksums) checkpoint.checksums = read_list(file, "checksums");
  return checkpoint;
}

std::optional<Checkpoint> from_bytes(std::string bytes, const std::filesystem::path& path) {
  if (bytes.starts_with(checkpoint_v1_signature)) return migrate_checkpoint_v1(bytes);
  if (bytes.size() <= Checksum::digits) return std::nullopt;
  const std::span image(bytes.data(), bytes.size() - Checksum::digits);
  if (!bytes.ends_with(Checksum().add(image).text())) return std::nullopt;
  return from_image(image, path / "image");
}

}  // namespace

void write_checkpoint(StagedFile& staged, const Checkpoint& checkpoint) {
  const std::filesystem::path& next = staged.paths().next_checkpoint;
  staged.lock().confirm();
  remove_file(next);
  try {
    const std::string image = image_of(checkpoint, next);
    const File file(next, staged.name());
    file.write(0, image);
    file.write(std::ssize(image), Checksum().add(image).text());
    file.sync();
  } catch (const Hdf5Error& error) {
    fail_to_write(staged.name(), error.what());
  }
  staged.lock().confirm();
  replace_file(next, staged.paths().checkpoint);
}

std::optional<Checkpoint> read_checkpoint(const StagedFile& staged) {
  const std::filesystem::path& path = staged.paths().checkpoint;
  if (!std::filesystem::exists(path)) return std::nullopt;
  const File file(path, staged.name());
  try {
    return from_bytes(file.read(0, file.size()), path);
  } catch (const Hdf5Error& error) {
    throw RunError(
        fmt::format("{}: cannot read: {}; remove it to start afresh", path.string(), error.what()));
  }
}

}  // namespace raytrace::store
