#include "formats/segy/traces.hpp"

#include <cmath>
#include <vector>

namespace raytrace::formats {

bool TraceLayout::fits(const BinaryFile& file) const {
  if (samples < 1 || samples > file.size() || end <= begin || (end - begin) % trace_bytes() != 0)
    return false;
  const std::int64_t stated = header(file, 0).samples();
  return header(file, count() / 2).samples() == stated && header(file, count() - 1).samples() == stated;
}

double TraceLayout::typical_value(const BinaryFile& file) const {
  constexpr std::int64_t most_samples = 1 << 16;  // plenty for a median, whatever a header claims
  std::vector<double> values(std::min(samples, most_samples));
  std::vector<char> bytes(values.size() * encoding.type->bytes);
  file.read(samples_offset(count() / 2), bytes);
  encoding.decode(bytes.data(), values);
  for (double& value : values) value = std::abs(value);
  std::erase_if(values, [](double value) { return !(value > 0); });
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace raytrace::formats
