#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// How stored numbers stand for values, after the CF conventions (sections 2.5.1 and 8.1) and the netCDF
/// User Guide's attribute conventions.
namespace raytrace::formats {

struct NumberType {
  enum class Kind { floating, signed_integer, unsigned_integer };

  Kind kind = Kind::floating;
  std::int64_t bytes = sizeof(double);

  bool floating() const { return kind == Kind::floating; }
  bool float32() const { return floating() && bytes <= std::int64_t{sizeof(float)}; }
};

struct NumberAttribute {
  std::vector<double> values;  ///< empty if there is no such attribute
  bool floating = false;       ///< how they are stored
};

/// Of an array or its coordinates.
struct Attributes {
  NumberType type;  ///< of the numbers that they describe
  std::function<std::string(const char*)> text = [](const char*) { return std::string(); };
  std::function<NumberAttribute(const char*)> numbers = [](const char*) { return NumberAttribute(); };

  /// In lower case, without the blanks with which Fortran pads it.
  std::string word(const char* name) const;
};

class Packing {
 public:
  /// `default_fill` marks values that were never written, if no attribute does.
  explicit Packing(const Attributes& attributes, std::optional<double> default_fill = {});

  bool changes_values() const;
  /// Missing values, and those outside the valid range, become NaN.
  void unpack(std::span<double> values) const;
  /// What is left to do once another program has unpacked the values: xarray leaves the valid range.
  Packing valid_range_only() const;
  /// For coordinates, none of which can be missing.
  Packing without_valid_range() const;
  /// For the log: ", valid from 1000 to 8000", or nothing.
  std::string description() const;

 private:
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  Packing() = default;
  /// An integer whose sign `_Unsigned` overrules.
  double as_meant(double stored) const;
  void read_valid_range(const Attributes& attributes);

  double scale_ = 1, offset_ = 0;
  double least_integer_ = 0, integers_ = 0;       ///< the type's range, if `_Unsigned` changes it
  std::vector<double> missing_;                   ///< before scaling
  double least_ = -unbounded, most_ = unbounded;  ///< after scaling
};

}  // namespace raytrace::formats
