#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "formats/quantity.hpp"
#include "formats/tables/table.hpp"

/// What tables of depth and well logs come down to: named curves, and rows of them.
namespace raytrace::formats {

struct Curves {
  std::filesystem::path file;
  std::string description;  ///< for the log
  Headings headings;
  std::size_t depth = 0;  ///< the column
  /// A row may also be one word, which names the discontinuity above the next.
  std::function<void(const std::function<void(const Row&)>&)> for_each_row;
  /// NaN for a null. Refuses a cell that is neither that nor a number.
  std::function<double(const Row&, std::size_t)> number;
};

/// Whether a line of the file names a depth column, and no x.
bool has_depth_header(const std::filesystem::path& file);
/// `columns` are the survey's, which override a header; or empty.
Curves open_depth_table(const std::filesystem::path& file, const std::vector<std::string>& columns);

/// By its extension or its first section.
bool is_las(const std::filesystem::path& file);
/// The Canadian Well Logging Society's Log ASCII Standard, versions 1.2 to 3.0.
Curves open_las(const std::filesystem::path& file, const Log& log);

/// The columns that name a quantity best, by its own name or a well log's mnemonic.
std::vector<std::size_t> find_curves(const Headings& headings, Quantity quantity);

bool names_a_quantity(const Heading& heading);

/// Whether its name makes it a slowness, whose unit cannot be the survey's.
bool is_slowness(const Heading& heading);

}  // namespace raytrace::formats
