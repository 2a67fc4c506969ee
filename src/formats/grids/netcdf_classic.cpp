#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/grids/labelled_array.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

/// Steps through the header of a netCDF-3 file (CDF-1, -2 or -5), never past the file's end.
class ClassicHeader {
 public:
  ClassicHeader(const BinaryFile& file, int version) : file_(&file), version_(version) {}

  /// The least size of a file that holds all that the header declares.
  double declared_size() {
    const double records = count();
    std::vector<double> lengths;
    for (double i = list_length(); i > 0; --i) {
      skip_name();
      lengths.push_back(count());
    }
    skip_attributes();
    double size = 0;
    double record_bytes = 0;
    double first_record_end = 0;
    for (double i = list_length(); i > 0; --i) {
      const Extent extent = read_variable(lengths);
      double& end = extent.by_record ? first_record_end : size;
      end = std::max(end, extent.begin + extent.bytes);
      if (!extent.by_record) continue;
      // Slabs are padded to four bytes, unless a record holds just one.
      record_bytes = record_bytes == 0 ? extent.bytes : padded(record_bytes) + padded(extent.bytes);
    }
    return records > 0 ? std::max(size, first_record_end + (records - 1) * record_bytes) : size;
  }

 private:
  /// Sizes are doubles, which cannot overflow.
  struct Extent {
    double begin = 0, bytes = 1;
    bool by_record = false;
  };

  static double padded(double bytes) { return 4 * std::ceil(bytes / 4); }

  [[noreturn]] void refuse_damaged() const {
    refuse("file", file_->path(), "its netCDF header is damaged or cut short near byte {}; copy it again",
           offset_);
  }

  double integer(int bytes) {
    std::array<char, 8> word{};
    file_->read(offset_, std::span(word).last(bytes));
    offset_ += bytes;
    return static_cast<double>(load<std::uint64_t>(word.data(), std::endian::big));
  }
  double count() { return integer(version_ == 5 ? 8 : 4); }

  double list_length() {
    integer(4);  // the list's tag
    return count();
  }

  void skip_padded(double bytes) {
    if (bytes > static_cast<double>(file_->size() - offset_)) refuse_damaged();
    offset_ += static_cast<std::int64_t>(padded(bytes));
  }

  void skip_name() {
    constexpr double longest = 256;  // NC_MAX_NAME
    const double length = count();
    if (length < 1 || length > longest) refuse_damaged();
    skip_padded(length);
  }

  double type_bytes() {
    constexpr double sizes[] = {1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};  // by type code, from NC_BYTE to NC_UINT64
    const double type = integer(4);
    if (type < 1 || type > static_cast<double>(std::size(sizes))) refuse_damaged();
    return sizes[static_cast<int>(type) - 1];
  }

  void skip_attributes() {
    for (double i = list_length(); i > 0; --i) {
      skip_name();
      const double bytes = type_bytes();
      skip_padded(bytes * count());
    }
  }

  Extent read_variable(const std::vector<double>& lengths) {
    Extent extent;
    skip_name();
    for (double i = count(); i > 0; --i) {
      const double dimension = count();
      if (dimension >= static_cast<double>(lengths.size())) refuse_damaged();
      const double length = lengths[static_cast<std::size_t>(dimension)];
      extent.by_record |= length == 0;
      extent.bytes *= std::max(length, 1.0);
    }
    skip_attributes();
    extent.bytes *= type_bytes();
    count();  // the size again, which may have overflowed
    extent.begin = integer(version_ == 1 ? 4 : 8);
    return extent;
  }

  const BinaryFile* file_;
  int version_;
  std::int64_t offset_ = 4;  ///< past "CDF" and the version
};

}  // namespace

void check_classic_netcdf(const BinaryFile& file) {
  const std::string magic = file.read_up_to(0, 4);
  if (magic.size() < 4 || !magic.starts_with("CDF")) return;
  const double declared = ClassicHeader(file, magic[3]).declared_size();
  if (declared <= static_cast<double>(file.size())) return;
  refuse("file", file.path(),
         "has {} bytes, but its netCDF header declares {:.0f}; it was cut short, so copy it again",
         file.size(), declared);
}

}  // namespace raytrace::formats
