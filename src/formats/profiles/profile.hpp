#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "base/units.hpp"
#include "formats/key_error.hpp"
#include "formats/profiles/curves.hpp"

/// Rock properties against depth alone: a table with a depth column and no x, or a LAS well log.
namespace raytrace::formats {

struct ProfileRequest {
  std::filesystem::path file;
  LengthUnit survey_units = LengthUnit::m;
  std::optional<bool> las;           ///< if the survey's `format` says
  std::vector<std::string> columns;  ///< the survey's, which override a table's header; or empty
  Log log;
};

/// Whether a file is one, by its content. False for one that cannot be read.
bool is_profile(const std::filesystem::path& file);

/// An open profile, whose curves are read one at a time. Throws KeyError.
class Profile {
 public:
  explicit Profile(const ProfileRequest& request);

  const Headings& headings() const { return curves_.headings; }
  Headings beside_depth() const;
  /// In the survey's units. They never fall, whichever way the file runs; none comes three times.
  const std::vector<double>& depths() const { return depths_; }
  /// Of each row in the file, from 1.
  const std::vector<std::int64_t>& lines() const { return lines_; }
  /// Words on lines of their own, each with the row below it.
  const std::vector<std::pair<std::size_t, std::string>>& names() const { return names_; }

  /// The survey's `dataset`, else the column named for the quantity, else the only one if it names no other.
  std::size_t choose(Quantity quantity, const std::optional<std::string>& dataset) const;

  bool is_null_throughout(std::size_t column) const;

  /// In the survey's units, with NaN for a null. The others are positive, or 0 for vs and q; there is at
  /// least one. `units` are the survey's, if `takes_units`. Logs what it found.
  std::vector<double> read(std::size_t column, Quantity quantity, const std::optional<std::string>& units,
                           bool takes_units) const;

 private:
  void read_depths();
  void order_depths();

  ProfileRequest request_;
  Curves curves_;
  std::vector<double> depths_;
  std::vector<std::int64_t> lines_;
  std::vector<std::pair<std::size_t, std::string>> names_;
  bool reversed_ = false;
};

}  // namespace raytrace::formats
