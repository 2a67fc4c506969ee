#pragma once

#include <vector>

#include "formats/tables/labels.hpp"
#include "input/value.hpp"
#include "survey/survey.hpp"

/// Finding the shots and receivers that the rows of `pairs` or `picks` name.
namespace raytrace::input {

/// Refuses a row of the section's file, by its line. With no file, `line` is its index in the list `key`.
[[noreturn]] void refuse_row(const Section& section, std::string_view key, std::int64_t line,
                             std::string_view fault);

/// What to do with a column that reads both as indices and as names, to different points. Unless it is
/// refused, it is indices.
enum class Ambiguity { accept, warn, refuse };

/// The point of each row, by the section's `by`. `noun` is shot or receiver.
std::vector<int> look_up(const Section& section, const formats::LabelColumn& column,
                         const survey::Points& points, std::string_view noun, Ambiguity ambiguity);

/// The same for a table that may have a column of `names` too, as an export has. If those are the points'
/// names they settle an ambiguity, which is else refused. Refuses a row whose name is another point's.
std::vector<int> look_up(const Section& section, const formats::LabelColumn& column,
                         const formats::LabelColumn& names, const std::vector<std::int64_t>& lines,
                         const survey::Points& points, std::string_view noun);

}  // namespace raytrace::input
