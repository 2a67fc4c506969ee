#include <algorithm>
#include <cmath>

#include "formats/tables/wavelet_table.hpp"
#include "input/digest.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/sections.hpp"
#include "model/top.hpp"

namespace raytrace::input {
namespace {

using formats::WaveletTable;

survey::Wavelet read_ormsby(const Value& value) {
  std::array<double, 4> corners;
  if (!value.is_list() || value.node().children.size() != corners.size())
    value.refuse("four frequencies in Hz, such as [5, 10, 40, 60]");
  std::ranges::transform(value.items(corners.size()), corners.begin(), &Value::number);
  const auto& [low_cut, low_pass, high_pass, high_cut] = corners;
  const bool is_low_pass = low_cut == 0 && low_pass == 0;
  if (!(low_cut >= 0 && (low_cut < low_pass || is_low_pass) && low_pass <= high_pass && high_pass > 0 &&
        high_pass < high_cut)) {
    value.fail(fmt::format(
        "[{}, {}, {}, {}] is no trapezoid; give 0 <= F1 < F2 <= F3 < F4, as in [5, 10, 40, 60], or "
        "[0, 0, F3, F4] for no low cut",
        low_cut, low_pass, high_pass, high_cut));
  }
  return survey::Wavelet::ormsby(corners);
}

double greatest_amplitude(const WaveletTable& table) {
  const auto [low, high] = std::ranges::minmax(table.amplitude);
  return std::max(-low, high);
}

/// The not-a-knot cubic spline through the rows, at `steps` + 1 even times from the first row to the last.
/// It is the curve of a layer's top, with time for x and amplitude for depth. A top's tolerances are shares
/// of its width, so both are scaled to 1.
std::vector<double> spline_samples(const WaveletTable& table, double steps) {
  const double length = table.t.back() - table.t.front(), peak = greatest_amplitude(table);
  std::vector<double> times, amplitudes;
  for (std::size_t i = 0; i < table.t.size(); ++i) {
    times.push_back((table.t[i] - table.t.front()) / length);
    amplitudes.push_back(table.amplitude[i] / peak);
  }
  const model::Top spline = model::top_through(times, amplitudes, model::Shape::spline, /*width=*/1);
  std::vector<double> samples(static_cast<std::size_t>(steps) + 1);
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples[i] = peak * model::depth_at(spline, static_cast<double>(i) / steps);
  return samples;
}

/// Uneven rows are joined by a spline, and that is sampled finely enough to show every row.
survey::Wavelet wavelet_through(const WaveletTable& table, const Value& file) {
  constexpr double rounded_time = 1e-3;  // of a step: even times, printed with few digits
  constexpr double samples_a_row = 4;
  const std::vector<double>& t = table.t;
  const double length = t.back() - t.front(), mean_step = length / static_cast<double>(t.size() - 1);
  bool even = true;
  std::size_t nearest = 1;
  for (std::size_t i = 1; i < t.size(); ++i) {
    even =
        even && std::abs(t[i] - t.front() - mean_step * static_cast<double>(i)) <= rounded_time * mean_step;
    if (t[i] - t[i - 1] < t[nearest] - t[nearest - 1]) nearest = i;
  }
  if (even) return survey::Wavelet::sampled(t.front(), mean_step, table.amplitude);

  const double least_step = t[nearest] - t[nearest - 1];
  if (length > least_step * limits::wavelet_rows) {
    file.fail(
        fmt::format("{}:{}: this row is {:.3g} s after the last, under the limit of 1/{} of the table's "
                    "length; remove one of the two",
                    file.text(), table.lines[nearest], least_step, limits::wavelet_rows));
  }
  const double steps = std::min<double>(std::ceil(length / std::min(least_step, mean_step / samples_a_row)),
                                        limits::wavelet_rows);
  file.log().info("{}: the times are uneven, so a cubic spline joins the rows", file.text());
  return survey::Wavelet::sampled(t.front(), length / steps, spline_samples(table, steps));
}

void warn_of_cut_ends(const WaveletTable& table, const Value& file) {
  constexpr double visible_jump = 0.05;  // of the peak
  for (const std::size_t end : {std::size_t{0}, table.t.size() - 1}) {
    const double share = std::abs(table.amplitude[end]) / greatest_amplitude(table);
    if (share <= visible_jump) continue;
    file.warn(fmt::format(
        "{}:{}: the wavelet {} at {:.0f}% of its peak, and is 0 {}; if it is cut short, extend or taper it",
        file.text(), table.lines[end], end == 0 ? "starts" : "ends", 100 * share,
        end == 0 ? "before" : "after"));
  }
}

survey::Wavelet read_wavelet_file(const Section& section, double longest_time) {
  const Value file = section.get("file", "wavelet.csv");
  const std::filesystem::path path = file.file();
  const std::vector<std::string> columns = read_column_names(section);
  const WaveletTable table = read_input(
      section, [&] { return formats::read_wavelet_table(path, columns, limits::wavelet_rows, file.log()); });
  section.identify(Digest().add(table.t).add(table.amplitude).text());

  const double first = table.t.front(), last = table.t.back(), peak = greatest_amplitude(table);
  if (!table.states_unit && last - first > 2 * longest_time) {
    file.fail(
        fmt::format("{}: t runs from {:g} to {:g}, which in seconds is far longer than the traces; give its "
                    "unit in the heading, or as in columns: [t (ms), amplitude]",
                    path.string(), first, last));
  }
  if (std::max(-first, last) > limits::magnitude || last - first < limits::least_positive)
    file.fail(fmt::format("{}: t runs from {:g} to {:g} s, past the limits; check its unit", path.string(),
                          first, last));
  if (peak > limits::wavelet_peak || peak < 1 / limits::wavelet_peak) {
    file.fail(
        fmt::format("{}: the greatest amplitude is {:g}, and the limits are {:g} and {:g}; scale the column",
                    path.string(), peak, 1 / limits::wavelet_peak, limits::wavelet_peak));
  }
  survey::Wavelet wavelet = wavelet_through(table, file);
  warn_of_cut_ends(table, file);
  if (wavelet.rings()) {
    file.warn(
        fmt::format("{}: rows {:.3g} s apart are coarse for this shape, and the curve through them rings; "
                    "sample it more finely",
                    path.string(), wavelet.step));
  }
  return wavelet;
}

}  // namespace

survey::Wavelet read_wavelet(const Value& value, double longest_time) {
  const Section section = value.section({"ricker", "ormsby", "file", "columns"});
  const std::optional<Value> ricker = section.find("ricker"), ormsby = section.find("ormsby");
  const bool in_file = section.find("file").has_value();
  if (int{ricker.has_value()} + int{ormsby.has_value()} + int{in_file} != 1)
    section.fail("give one of {ricker: 25}, {ormsby: [5, 10, 40, 60]} and {file: wavelet.csv}");
  if (in_file) return read_wavelet_file(section, longest_time);
  if (const std::optional<Value> columns = section.find("columns"))
    columns->fail("this goes with file; leave it out");
  return ricker ? survey::Wavelet::ricker(ricker->positive()) : read_ormsby(*ormsby);
}

}  // namespace raytrace::input
