#pragma once

#include <cstdint>
#include <string>

namespace raytrace {

/// The machine's physical memory, in bytes.
std::int64_t machine_memory();

/// Bytes to three digits, in decimal units: "17.2 GB".
std::string size_text(std::int64_t bytes);

/// At least so many bytes, as the memory of a run is set: "300M".
std::string memory_setting(double bytes);

}  // namespace raytrace
