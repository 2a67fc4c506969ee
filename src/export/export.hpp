#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "store/result_file.hpp"

/// A result in other programs' formats. Each file is streamed, and appears whole or not at all.
namespace raytrace::exports {

/// Writes the group `what` in the format that the file's extension names. An empty `what` is the format's
/// default. `table` picks the dataset under /tables for all formats but CSV; empty picks the first times.
/// Returns what it wrote, in words. Throws InputError if the format cannot hold it, or the result does not.
std::string export_result(const Context& context, const std::filesystem::path& result_file,
                          const std::filesystem::path& file, std::string what, const std::string& table);

/// Throws InputError if `file` is this result or another.
void refuse_to_replace_results(const store::ResultFile& result, const std::filesystem::path& file);

inline bool is_3d(const store::ResultFile& result) { return result.layout().find("shots/y") != nullptr; }

/// The group whose rows own the samples in "paths" or "arrival_paths".
inline std::string owner_of_paths(const std::string& group) { return group == "paths" ? "rays" : "arrivals"; }

void write_csv(const Context& context, const store::ResultFile& result, const std::string& group,
               const std::filesystem::path& file);
void write_vtk_lines(const Context& context, const store::ResultFile& result, const std::string& paths,
                     const std::filesystem::path& file);
void write_vtk_surfaces(const Context& context, const store::ResultFile& result,
                        const std::filesystem::path& file);
/// The columns lie on the nodes of one group: /model, /tables or /illumination.
void write_vtk_volumes(const Context& context, const store::ResultFile& result,
                       const std::vector<const result::Column*>& columns, const std::filesystem::path& file);
void write_rsf(const Context& context, const store::ResultFile& result, const result::Column& data,
               const std::filesystem::path& file);
void write_segy(const Context& context, const store::ResultFile& result, const std::filesystem::path& file);
/// A pair of files for each shot and phase, named after `file`, which is ROOT.hdr. Returns them in words.
std::string write_nonlinloc(const Context& context, const store::ResultFile& result,
                            const result::Column& times, const std::filesystem::path& file);

}  // namespace raytrace::exports
