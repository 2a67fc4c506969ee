#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "export/cdp_bins.hpp"
#include "export/export.hpp"
#include "export/output_stream.hpp"
#include "store/column_reader.hpp"
#include "store/hdf5_objects.hpp"
#include "survey/wavelet.hpp"

namespace raytrace::exports {
namespace {

/// For a length or a time in the header's units: far below what it can hold, and far above a double's
/// rounding.
bool is_whole(double number) {
  constexpr double rounding = 1e-6;
  return std::abs(number - std::round(number)) < rounding;
}

/// Big-endian fields, placed by the standard's byte numbers.
class Header {
 public:
  Header(int first_byte, std::size_t size) : first_(first_byte), bytes_(size, '\0') {}

  Header& set(int first_byte, int last_byte, std::int64_t value) {
    for (int byte = last_byte; byte >= first_byte; --byte, value >>= 8)
      bytes_[byte - first_] = static_cast<char>(value);
    return *this;
  }
  std::string_view bytes() const { return bytes_; }

 private:
  int first_;
  std::string bytes_;
};

/// Shots and receivers in metres or feet, the only units that SEG-Y has.
class Geometry {
 public:
  explicit Geometry(const store::ResultFile& result)
      : unit_(result::value_of<std::string>(result.layout().attributes, "length_unit")),
        moving_(result.layout().find("receivers/offset") != nullptr),
        extent_(in_unit(result::value_of<std::vector<double>>(result.layout().attributes, "extent"))),
        shot_x_(in_unit(result.read_all<double>("shots/x"))),
        shot_z_(in_unit(result.read_all<double>("shots/z"))),
        receiver_x_(in_unit(result.read_all<double>(moving_ ? "receivers/offset" : "receivers/x"))),
        receiver_z_(in_unit(result.read_all<double>("receivers/z"))),
        bins_(shot_x_, receiver_x_, moving_) {
    choose_divisor(result);
  }

  bool in_feet() const { return unit_ == "ft"; }
  const CdpBins& bins() const { return bins_; }
  void set_receiver_depths(std::vector<double> depths) { receiver_z_ = in_unit(std::move(depths)); }

  void describe(Header& header, std::int64_t shot, std::int64_t receiver) const {
    const double source = shot_x_.at(shot);
    const double group = group_x(shot, receiver);
    const double depth = receiver_z_.at(receiver);
    constexpr double rounding_per_width =
        1e-9;  // as Model::rounding(), within which a receiver is on the edge
    const double rounding = rounding_per_width * (extent_.at(1) - extent_.at(0));
    const bool inside =
        group >= extent_[0] - rounding && group <= extent_[1] + rounding && !std::isnan(depth);
    const std::int64_t scalar = divisor_ == 1 ? 1 : -divisor_;
    header.set(21, 24, bins_.number(midpoint(shot, receiver)))
        .set(29, 30, inside ? 1 : 2)  // seismic data, or dead
        .set(37, 40, std::llround(group - source))
        .set(41, 44, std::isnan(depth) ? 0 : scaled(-depth))
        .set(49, 52, scaled(shot_z_[shot]))
        .set(69, 70, scalar)
        .set(71, 72, scalar)
        .set(73, 76, scaled(source))
        .set(81, 84, scaled(group))
        .set(89, 90, 1)  // coordinates are lengths
        .set(181, 184, scaled(midpoint(shot, receiver)));
  }

 private:
  std::vector<double> in_unit(std::vector<double> lengths) const {
    for (double& length : lengths) length *= unit_ == "km" ? 1000 : 1;
    return lengths;
  }

  double group_x(std::int64_t shot, std::int64_t receiver) const {
    return receiver_x_.at(receiver) + (moving_ ? shot_x_.at(shot) : 0);
  }
  double midpoint(std::int64_t shot, std::int64_t receiver) const {
    return (shot_x_.at(shot) + group_x(shot, receiver)) / 2;
  }

  std::int64_t scaled(double length) const { return std::llround(length * static_cast<double>(divisor_)); }

  /// Whole units if every position and midpoint is whole, else the finest power of ten, down to 1e-4, that 32
  /// bits hold.
  void choose_divisor(const store::ResultFile& result) {
    constexpr double most = INT32_MAX;
    constexpr std::int64_t finest_divisor = 10000;  // that the standard allows
    double largest = 0;
    bool whole = true;
    for (const std::vector<double>* lengths : {&shot_x_, &shot_z_, &receiver_x_, &receiver_z_}) {
      for (const double length : *lengths) {
        largest = std::max(largest, std::abs(length));
        whole = whole && is_whole(length);
      }
    }
    // Any other midpoint is the sum of two of these, less a third.
    for (std::int64_t i = 0; i < std::ssize(shot_x_); ++i) whole = whole && is_whole(midpoint(i, 0));
    for (std::int64_t i = 0; i < std::ssize(receiver_x_); ++i) whole = whole && is_whole(midpoint(0, i));
    for (const double edge : extent_) largest = std::max(largest, std::abs(edge));
    largest *= 2;  // a position and an offset may add up
    if (largest > most)
      throw InputError(result.path().string() + ": its positions are too large for SEG-Y; export to .rsf");
    while (!whole && divisor_ < finest_divisor && largest * 10 * static_cast<double>(divisor_) <= most)
      divisor_ *= 10;
  }

  std::string unit_;
  bool moving_;
  std::vector<double> extent_, shot_x_, shot_z_, receiver_x_, receiver_z_;
  CdpBins bins_;
  std::int64_t divisor_ = 1;
};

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

std::string text_header(const store::ResultFile& result, const Sampling& sampling, const Geometry& geometry) {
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
      "41-44: receiver elevation; 49-52: source depth; scalar in 69-70",
      "73-76: source x; 81-84: receiver x; 181-184: midpoint; scalar in 71-72",
      fmt::format("21-24: CDP number; bins {:.8g} wide, the first at x = {:.10g}", geometry.bins().width(),
                  geometry.bins().first())};
  lines.resize(38);
  lines.insert(lines.end(), {"SEG Y REV1", "END TEXTUAL HEADER"});
  std::string cards;
  for (std::size_t i = 0; i < lines.size(); ++i) cards += fmt::format("C{:2} {:76.76}", i + 1, lines[i]);
  for (char& c : cards) {  // capitals, as is the custom
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return text::to_ebcdic(cards);
}

Header binary_header(const Sampling& sampling, std::int64_t receivers, bool in_feet) {
  return Header(3201, 400)
      .set(3213, 3214, receivers <= 32767 ? receivers : 0)
      .set(3217, 3218, sampling.microseconds)
      .set(3221, 3222, sampling.samples)
      .set(3225, 3226, 5)  // IEEE floats
      .set(3229, 3230, 1)  // sorted as recorded
      .set(3255, 3256, in_feet ? 2 : 1)
      .set(3501, 3502, 0x0100)  // revision 1
      .set(3503, 3504, 1);      // all traces are of one length
}

void put_samples(OutputStream& out, store::ColumnReader& reader, int count) {
  Header samples(0, 4 * static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i)
    samples.set(4 * i, 4 * i + 3, std::bit_cast<std::uint32_t>(reader.next<float>()));
  out.put(samples.bytes());
}

}  // namespace

void write_segy(const Context& context, const store::ResultFile& result, const std::filesystem::path& file) {
  const Sampling sampling = sampling_of(context.log, result);
  Geometry geometry(result);
  const auto shots = result.read_all<std::int64_t>("seismograms/shot");
  const std::int64_t receivers = result.column("seismograms/receiver").rows();
  const result::Column* depths = result.layout().find("spread/z");
  store::ColumnReader samples(result, result.column("seismograms/data"), result::Type::f32);

  OutputStream out(context.log, file);
  out.put(text_header(result, sampling, geometry));
  out.put(binary_header(sampling, receivers, geometry.in_feet()).bytes());
  std::int64_t traces = 0;
  for (const std::int64_t shot : shots) {
    if (depths != nullptr)
      geometry.set_receiver_depths(result.read<double>(*depths, shot * receivers, receivers));
    for (std::int64_t receiver = 0; receiver < receivers; ++receiver) {
      ++traces;
      Header header(1, 240);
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
