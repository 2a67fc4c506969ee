#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "export/export.hpp"
#include "export/output_stream.hpp"
#include "export/segy_geometry.hpp"
#include "store/column_reader.hpp"
#include "survey/wavelet.hpp"

namespace raytrace::exports {
namespace {

struct Sampling {
  std::int64_t samples = 0;
  std::int64_t microseconds = 0;
};

Sampling sampling_of(const Log& log, const store::ResultFile& result) {
  constexpr std::int64_t most = UINT16_MAX;
  const auto interval = result::value_of<double>(result.layout().attributes, "seismograms/interval");
  const Sampling sampling = {result.column("seismograms/t").rows(), std::llround(interval * 1e6)};
  const bool whole = is_whole(interval * 1e6);
  if (!whole || sampling.microseconds < 1 || sampling.microseconds > most || sampling.samples > most) {
    throw InputError(
        fmt::format("{}: SEG-Y holds up to {} samples, a whole number of up to {} microseconds apart, and "
                    "these traces have {} at {} s; change output.seismograms.interval, or export to .rsf "
                    "with ",
                    result.path().string(), most, most, sampling.samples, interval) +
        Setting{Option::what, "seismograms"});
  }
  if (std::max(sampling.samples, sampling.microseconds) > most / 2) {
    log.warning("{} samples at {} microseconds: some SEG-Y readers take numbers past 32767 for negative",
                sampling.samples, sampling.microseconds);
  }
  return sampling;
}

std::string text_header(const store::ResultFile& result, const Sampling& sampling,
                        const SegyGeometry& geometry) {
  const result::Attributes& attributes = result.layout().attributes;
  // Results before 1.3 do not name their wavelet, which is a Ricker.
  const std::string ricker =
      survey::Wavelet::ricker(result::value_of<double>(attributes, "seismograms/peak_frequency")).name;
  std::vector<std::string> lines = {
      "Ray synthetic shot gathers from raytrace " + result.record().version,
      fmt::format("Component: {}; {}", result::value_of<std::string>(attributes, "seismograms/component"),
                  result::value_of(attributes, "seismograms/wavelet", ricker)),
      fmt::format("{} samples from time 0, {} microseconds apart, IEEE floats", sampling.samples,
                  sampling.microseconds),
      fmt::format("Lengths in {}; elevation is minus depth", geometry.in_feet() ? "feet" : "metres"),
      "Bytes 9-12: shot number + 1; 13-16: receiver number + 1; 37-40: offset",
      "41-44: receiver elevation; 49-52: source depth; scalar in 69-70"};
  for (const std::string& line : geometry.description()) lines.push_back(line);
  constexpr std::size_t free_lines = 38;  // of 40; the standard fixes the last two
  lines.resize(free_lines);
  lines.insert(lines.end(), {"SEG Y REV1", "END TEXTUAL HEADER"});
  std::string cards;
  for (std::size_t i = 0; i < lines.size(); ++i) cards += fmt::format("C{:2} {:76.76}", i + 1, lines[i]);
  for (char& c : cards) {  // capitals, as is the custom
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return text::to_ebcdic(cards);
}

SegyHeader binary_header(const Sampling& sampling, std::int64_t receivers, bool in_feet) {
  return SegyHeader(3201, 400)
      .set(3213, 3214, receivers <= INT16_MAX ? receivers : 0)  // traces a gather
      .set(3217, 3218, sampling.microseconds)
      .set(3221, 3222, sampling.samples)
      .set(3225, 3226, 5)  // IEEE floats
      .set(3229, 3230, 1)  // sorted as recorded
      .set(3255, 3256, in_feet ? 2 : 1)
      .set(3501, 3502, 0x0100)  // revision 1
      .set(3503, 3504, 1);      // all traces are of one length
}

void put_samples(OutputStream& out, store::ColumnReader& reader, int count) {
  SegyHeader samples(0, 4 * static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i)
    samples.set(4 * i, 4 * i + 3, std::bit_cast<std::uint32_t>(reader.next<float>()));
  out.put(samples.bytes());
}

}  // namespace

void write_segy(const Context& context, const store::ResultFile& result, const std::filesystem::path& file) {
  const Sampling sampling = sampling_of(context.log, result);
  SegyGeometry geometry(result);
  const auto shots = result.read_all<std::int64_t>("seismograms/shot");
  const std::int64_t receivers = result.column("seismograms/receiver").rows();
  const result::Column* depths = result.layout().find("spread/z");
  store::ColumnReader samples(result, result.column("seismograms/data"), result::Type::f32);

  OutputStream out(context, file);
  out.put(text_header(result, sampling, geometry));
  out.put(binary_header(sampling, receivers, geometry.in_feet()).bytes());
  std::int64_t traces = 0;
  for (const std::int64_t shot : shots) {
    if (depths != nullptr)
      geometry.set_receiver_depths(result.read<double>(*depths, shot * receivers, receivers));
    for (std::int64_t receiver = 0; receiver < receivers; ++receiver) {
      ++traces;
      SegyHeader header(1, 240);
      header.set(1, 4, traces)
          .set(5, 8, traces)
          .set(9, 12, shot + 1)
          .set(13, 16, receiver + 1)
          .set(17, 20, shot + 1);
      header.set(115, 116, sampling.samples).set(117, 118, sampling.microseconds);
      geometry.describe(header, shot, receiver);
      out.put(header.bytes());
      put_samples(out, samples, static_cast<int>(sampling.samples));
    }
  }
  out.publish();
}

}  // namespace raytrace::exports
