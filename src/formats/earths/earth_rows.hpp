#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/log.hpp"

/// 1-D earths, whatever their format, in TauP's units: km, km/s and g/cm3.
namespace raytrace::formats {

struct EarthRow {
  double depth = 0;
  double vp = 0;                   ///< positive
  double vs = 0;                   ///< 0 in a fluid; at most vp
  std::optional<double> density;   ///< positive; in every row or in none, as are qp and qs
  std::optional<double> qp, qs;    ///< not negative; PREM gives a fluid a qs of 0
  std::vector<std::string> names;  ///< of the discontinuity that this row lies just below, as written
  std::int64_t line = 0;           ///< from 1
};

enum class Discontinuity { moho, cmb, icb };

/// Seismologists' names for it, in lower case.
std::vector<std::string> usual_names(Discontinuity discontinuity);
/// What a file means by a name such as "Mantle" or "outer core".
std::optional<Discontinuity> discontinuity_named(std::string_view name);

/// Why no rock has the row's properties; empty if some has.
std::string material_fault(const EarthRow& row);

/// Gathers rows, checking each against those above it. Throws KeyError.
class EarthRows {
 public:
  EarthRows(std::filesystem::path file, Log log) : file_(std::move(file)), log_(std::move(log)) {}

  /// For the discontinuity at the next row, or at the interface just passed if TauP would put it there.
  void add_name(std::string name, std::int64_t line);
  /// A density or Q that it lacks is that of the row above, as in TauP.
  void add(EarthRow row);

  /// At least two rows, whose depths never fall and do not all agree. A repeated depth is an interface, whose
  /// second row has its names; none comes three times. A named row may also be the first, the last, or one
  /// whose depth is not repeated. Names are distinct.
  std::vector<EarthRow> finish();

 private:
  bool just_passed_interface() const;
  /// Takes the name off the row that has it. False if none has.
  bool withdraw_name(const std::string& name);
  void fill_in(std::optional<double> EarthRow::*property, std::string_view name);

  std::filesystem::path file_;
  Log log_;
  std::vector<EarthRow> rows_;
  std::vector<std::string> names_;                      ///< for the next row
  std::map<std::string, std::size_t> rows_when_named_;  ///< a name is on the last of those, or just below
};

}  // namespace raytrace::formats
