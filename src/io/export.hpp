#pragma once

#include <filesystem>
#include <string>

#include "io/result_file.hpp"

/// A result in other programs' formats. Each is streamed, and appears whole or not at all.
namespace raytrace::io {

/// Writes the group `what` in the format that the file's extension names. An empty `what` is the format's
/// default. `table` picks the dataset under /tables for RSF; empty picks the first times.
/// Throws InputError if the format cannot hold it, or the result does not.
void export_result(const ResultFile& result, const std::filesystem::path& file, std::string what,
                   const std::string& table);

/// The group whose rows own the samples in "paths" or "arrival_paths".
inline std::string owner_of_paths(const std::string& group) { return group == "paths" ? "rays" : "arrivals"; }

void write_csv(const ResultFile& result, const std::string& group, const std::filesystem::path& file);
void write_vtk(const ResultFile& result, const std::string& paths, const std::filesystem::path& file);
void write_rsf(const ResultFile& result, const trace::Column& data, const std::filesystem::path& file);
void write_segy(const ResultFile& result, const std::filesystem::path& file);

}  // namespace raytrace::io
