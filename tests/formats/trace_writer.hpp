#pragma once

#include "formats/support.hpp"

namespace raytrace::formats {

/// Builds SEG-Y and SU files. Bytes are counted from 1.
struct TraceWriter {
  std::endian order = std::endian::big;
  int samples = 6;
  std::string head = std::string(3200, ' ') + std::string(400, '\0');
  std::vector<std::string> traces;

  template <class T>
  void put(std::string& bytes, int byte, T value) const {
    bytes.replace(byte - 1, sizeof(T), bytes_of(value, order));
  }

  template <class T>
  std::string& add(int ix) {
    std::string& trace = traces.emplace_back(240, '\0');
    put<std::uint16_t>(trace, 115, samples);
    for (int iz = 0; iz < samples; ++iz) trace += bytes_of(static_cast<T>(ramp(ix, iz)), order);
    return trace;
  }

  /// Five traces 20 m apart on a slanting line, with samples every 10 m.
  template <class T>
  TraceWriter& line(int format_code) {
    put<std::uint16_t>(head, 3217, 10000);
    put<std::uint16_t>(head, 3221, samples);
    put<std::uint16_t>(head, 3225, format_code);
    for (int ix = 0; ix < 5; ++ix) {
      std::string& trace = add<T>(ix);
      put<std::int16_t>(trace, 71, -10);
      put<std::int32_t>(trace, 73, 5'000'000 - 120 * ix);
      put<std::int32_t>(trace, 77, 160 * ix);
    }
    return *this;
  }

  std::string bytes() const {
    std::string all = head;
    for (const std::string& trace : traces) all += trace;
    return all;
  }
};

}  // namespace raytrace::formats
