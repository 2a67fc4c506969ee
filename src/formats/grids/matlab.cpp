#include <matio.h>

#include <algorithm>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "formats/grids/datasets.hpp"
#include "formats/grids/labelled_array.hpp"
#include "formats/grids/streams.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

/// As `dtype` spells it; empty unless the variable is a full array of real numbers.
std::string_view matlab_type(const matvar_t& variable) {
  constexpr std::pair<matio_classes, std::string_view> types[] = {
      {MAT_C_DOUBLE, "float64"}, {MAT_C_SINGLE, "float32"}, {MAT_C_INT8, "int8"},   {MAT_C_UINT8, "uint8"},
      {MAT_C_INT16, "int16"},    {MAT_C_UINT16, "uint16"},  {MAT_C_INT32, "int32"}, {MAT_C_UINT32, "uint32"},
      {MAT_C_INT64, "int64"},    {MAT_C_UINT64, "uint64"}};
  if (variable.isComplex != 0 || variable.isLogical != 0) return {};
  for (const auto& [kind, name] : types) {
    if (kind == variable.class_type) return name;
  }
  return {};
}

/// Without its ones.
std::vector<std::int64_t> matlab_counts(const matvar_t& variable) {
  std::vector<std::int64_t> counts;
  if (variable.dims != nullptr) counts.assign(variable.dims, variable.dims + variable.rank);
  std::erase(counts, 1);
  return counts;
}

/// From version 5 on, each variable starts with its type and its length. matio reads what is missing as
/// zeros.
bool has_whole_variables(const BinaryFile& file) {
  constexpr std::int64_t header_bytes = 128;
  constexpr std::int64_t tag_bytes = 8;
  const std::endian order =
      file.read_up_to(header_bytes - 2, 2) == "IM" ? std::endian::little : std::endian::big;
  std::int64_t at = header_bytes;
  while (at + tag_bytes <= file.size()) {
    const auto length = load<std::uint32_t>(file.read_up_to(at + tag_bytes / 2, tag_bytes / 2).data(), order);
    if (length == 0) return true;  // padding
    at += tag_bytes + length;
  }
  return at <= file.size();
}

/// matio tells of damaged compressed data only in its log, which is one function for the whole process.
thread_local bool matio_complained = false;

void listen_to_matio() {
  // The message is const in newer versions of matio.
  [[maybe_unused]] static const int listening = Mat_LogInitFunc("raytrace", [](int level, auto*) {
    if (level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL) matio_complained = true;
  });
}

/// A file of version 4 to 7, and the headers of its variables.
class MatlabFile {
 public:
  explicit MatlabFile(const BinaryFile& bytes) : path_(bytes.path()) {
    listen_to_matio();
    file_.reset(Mat_Open(path_.c_str(), MAT_ACC_RDONLY));
    if (!file_ || (Mat_GetVersion(file_.get()) == MAT_FT_MAT5 && !has_whole_variables(bytes)))
      refuse_as_damaged();
    while (matvar_t* variable = Mat_VarReadNextInfo(file_.get())) {
      variables_.emplace_back(variable, Mat_VarFree);
      if (variable->name != nullptr) list(variable->name, *variable);
    }
    if (variables_.empty()) refuse_as_damaged();
  }

  /// One in a struct is named "model.vp".
  const std::vector<Dataset>& datasets() const { return datasets_; }

  /// Null if there is no such array.
  matvar_t* find(const std::string& name) const {
    const auto found = std::ranges::find(datasets_, name, &Dataset::name);
    return found == datasets_.end() ? nullptr : arrays_[found - datasets_.begin()];
  }

  /// All at once: for each part of a compressed array, the library would inflate all that lies before it.
  const char* read(matvar_t& array, std::int64_t bytes) const {
    matio_complained = false;
    if (Mat_VarReadDataAll(file_.get(), &array) != 0 || matio_complained || array.data == nullptr ||
        static_cast<std::int64_t>(array.nbytes) != bytes)
      refuse_as_damaged();
    return static_cast<const char*>(array.data);
  }

 private:
  [[noreturn]] void refuse_as_damaged() const {
    refuse("file", path_,
           "cannot be read as a MATLAB file; copy it again if it was cut short, or give its `format`");
  }

  void list(const std::string& name, matvar_t& variable) {
    const std::vector<std::int64_t> counts = matlab_counts(variable);
    if (!matlab_type(variable).empty() && is_grid(counts) && std::ranges::min(counts) > 0) {
      datasets_.push_back({name, counts});
      arrays_.push_back(&variable);
    }
    if (variable.class_type != MAT_C_STRUCT || !counts.empty() || variable.data == nullptr) return;
    char* const* fields = Mat_VarGetStructFieldnames(&variable);
    for (unsigned i = 0; fields != nullptr && i < Mat_VarGetNumberOfFields(&variable); ++i) {
      matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, i, 0);
      if (field != nullptr && fields[i] != nullptr) list(name + "." + fields[i], *field);
    }
  }

  std::filesystem::path path_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_ = {nullptr, Mat_Close};
  std::vector<std::unique_ptr<matvar_t, void (*)(matvar_t*)>> variables_;
  std::vector<Dataset> datasets_;
  std::vector<matvar_t*> arrays_;
};

}  // namespace

StoredGrid open_matlab(const GridRequest& request) {
  const BinaryFile bytes(request.file);
  if (bytes.read_up_to(matlab_preamble, std::ssize(hdf5_signature)) == hdf5_signature)
    return open_matlab_hdf5(request);

  const auto file = std::make_shared<const MatlabFile>(bytes);
  const std::string name = choose_dataset(request, file->datasets());
  matvar_t* array = file->find(name);
  if (array == nullptr) refuse_dataset(request, file->datasets());
  const std::vector<std::int64_t> counts = matlab_counts(*array);
  check_counts(request.file, counts);
  // MATLAB stores whole numbers in as little as a byte, whatever their class.
  check_file_could_hold(bytes, name, counts, 1, true);
  const Encoding encoding = {find_sample_type(matlab_type(*array)), std::endian::native};
  const std::int64_t size = static_cast<std::int64_t>(count_nodes(counts)) * encoding.type->bytes;
  if (size > machine_memory() / 2) {
    refuse("file", request.file, "'{}' takes {}, and this machine cannot hold it twice; save it with -v7.3",
           text::excerpt(name), size_text(size));
  }

  StoredGrid grid{.description = fmt::format("MATLAB, dataset '{}'", text::excerpt(name)),
                  .axes = counted_axes({counts.rbegin(), counts.rend()}),
                  .fortran_order = true,
                  .float64 = encoding.type->name == "float64",
                  .name = name.substr(name.rfind('.') + 1)};
  grid.stream = [=, whole = as_sides(grid.counts())](const TileSink& sink) {
    const char* data = file->read(*array, size);
    const auto read = [&](const Tile& tile, std::span<double> values) {
      for_each_run(whole, tile, values, [&](std::int64_t first, std::span<double> run) {
        encoding.decode(data + first * encoding.type->bytes, run);
      });
    };
    stream_tiles(whole, {1, 1, 1}, read, sink);
  };
  return grid;
}

}  // namespace raytrace::formats
