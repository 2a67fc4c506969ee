#include "formats/segy/segy_volume.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/segy/map_fit.hpp"

namespace raytrace::formats {
namespace {

/// The distinct numbers of one kind of line, rising.
using LineNumbers = std::vector<std::int32_t>;

/// The survey's `spacing` is that of the commonest step, so that a missing line stays a gap.
StoredAxis axis_of_lines(const LineNumbers& numbers) {
  StoredAxis axis{.count = std::ssize(numbers)};
  std::map<double, std::int64_t> steps;
  for (const double number : numbers) {
    if (!axis.coordinates.empty()) ++steps[number - numbers.front() - axis.coordinates.back()];
    axis.coordinates.push_back(number - numbers.front());
  }
  const double step =
      std::ranges::max_element(steps, {}, [](const auto& entry) { return entry.second; })->first;
  for (const double coordinate : axis.coordinates) axis.slots.push_back(coordinate / step);
  return axis;
}

/// Which trace lies at each crossing of an inline and a crossline.
class TraceMap {
 public:
  static constexpr std::int64_t none = -1;

  TraceMap(const std::vector<Bin>& bins, const std::array<LineNumbers, 2>& lines, const BinaryFile& file)
      : crosslines_(lines[1]), traces_(lines[0].size() * lines[1].size(), none) {
    for (const Bin& bin : bins) {
      const auto index = [&](int kind) {
        return std::ranges::lower_bound(lines[kind], bin.numbers[kind]) - lines[kind].begin();
      };
      const std::int64_t crossing = crossings_.emplace_back(index(0) * std::ssize(crosslines_) + index(1));
      if (traces_[crossing] != none) {
        refuse(
            "file", file.path(),
            "traces {} and {} are both at inline {}, crossline {}, and a model has one a bin; if those "
            "numbers mean nothing, give the `shape` of the traces as they come, as in {{x: {}}} for a line",
            traces_[crossing] + 1, bin.trace + 1, bin.numbers[0], bin.numbers[1], bins.size());
      }
      traces_[crossing] = bin.trace;
    }
  }

  std::int64_t missing() const { return std::ssize(traces_) - std::ssize(crossings_); }

  /// In the file's order, and then the bins that have no trace.
  void stream(const BinaryFile& file, const TraceLayout& layout, const TileSink& sink) const {
    std::vector<char> bytes(layout.sample_bytes());
    const auto read = [&](std::int64_t trace, std::vector<double>& samples) {
      samples.resize(layout.samples);
      file.read(layout.samples_offset(trace), bytes);
      layout.encoding.decode(bytes.data(), samples);
    };
    const std::int64_t width = std::ssize(crosslines_);
    std::vector<double> values, before, after;
    const auto pass_on = [&](std::int64_t crossing) {
      sink.take({{crossing / width, crossing % width, 0}, {1, 1, layout.samples}}, values);
    };
    for (std::int64_t trace = 0; trace < std::ssize(crossings_); ++trace) {
      read(trace, values);
      pass_on(crossings_[trace]);
    }
    for (std::int64_t first = 0; first < std::ssize(traces_); ++first) {
      if (traces_[first] != none) continue;
      // A gap within one inline, which has a trace on at least one side of it.
      std::int64_t end = first + 1;
      while (end % width != 0 && traces_[end] == none) ++end;
      const std::int64_t left = first % width == 0 ? end : first - 1;
      const std::int64_t right = end % width == 0 ? left : end;
      read(traces_[left], before);
      read(traces_[right], after);
      const auto number = [&](std::int64_t crossing) -> double { return crosslines_[crossing % width]; };
      for (std::int64_t crossing = first; crossing < end; ++crossing) {
        const double weight =
            left == right ? 0 : (number(crossing) - number(left)) / (number(right) - number(left));
        std::ranges::transform(before, after, values.begin(),
                               [&](double a, double b) { return std::lerp(a, b, weight); });
        pass_on(crossing);
      }
      first = end - 1;
    }
  }

 private:
  LineNumbers crosslines_;
  std::vector<std::int64_t> traces_;     ///< of each crossing, with the crossline fastest
  std::vector<std::int64_t> crossings_;  ///< of each trace
};

/// Whether the line numbers say where the traces lie. A `shape` that counts all the traces overrides them,
/// unless it has as many lines as they do.
bool goes_by_numbers(const std::vector<Bin>& bins, const GridRequest& request) {
  if (!is_volume(bins)) return false;
  const std::int64_t along_x = request.x.count.value_or(0);
  const std::int64_t along_y = request.y.count.value_or(0);
  const std::array lines = {std::ssize(line_numbers(bins, 0)), std::ssize(line_numbers(bins, 1))};
  return along_x * along_y != std::ssize(bins) ||
         std::ranges::is_permutation(lines, std::array{along_y, along_x});
}

}  // namespace

StoredGrid shape_traces(const GridRequest& request, std::int64_t traces, std::string description) {
  if (request.x.count.value_or(0) * request.y.count.value_or(0) != traces) {
    refuse("shape", request.file,
           "has {} and no inline and crossline numbers that make a volume; give `shape: {{x: NX, y: "
           "NY}}` with that product, or for a section leave y out of every key",
           text::counted(traces, "trace"));
  }
  if (request.axes.size() == 3 && request.axes.back() != 'z')
    refuse("axes", request.file, "its traces run along z; give [y, x, z] or [x, y, z]");
  StoredGrid grid{.description = std::move(description), .order = "yxz", .bare = true};
  for (const char direction : request.axes == "xyz" ? std::string_view("xy") : "yx")
    grid.axes.push_back({request.along(direction).count.value_or(0)});
  return grid;
}

StoredGrid open_segy_volume(const std::shared_ptr<const BinaryFile>& file, const SegyLayout& segy,
                            std::vector<Bin> bins, const GridRequest& request) {
  const bool numbered = goes_by_numbers(bins, request);
  StoredGrid grid{.description = "SEG-Y", .order = "yxz"};
  if (!numbered) {
    grid = shape_traces(request, std::ssize(bins), grid.description);
    const std::int64_t width = grid.axes[1].count;
    for (Bin& bin : bins)
      bin.numbers = {static_cast<std::int32_t>(bin.trace / width),
                     static_cast<std::int32_t>(bin.trace % width)};
  }
  std::array<LineNumbers, 2> lines;
  std::array<std::string, 2> described;
  grid.axes.clear();
  for (const int kind : {0, 1}) {
    const std::set<std::int32_t> numbers = line_numbers(bins, kind);
    lines[kind].assign(numbers.begin(), numbers.end());
    described[kind] = describe_lines(numbers, kind);
    grid.axes.push_back(axis_of_lines(lines[kind]));
  }
  const std::string extent = fmt::format("{} by {}", described[0], described[1]);
  if (numbered && !request.axes.empty() && request.axes != grid.order) {
    refuse("axes", request.file,
           "is a 3-D volume of {}, with x along its inlines; remove `axes`, or choose a line with `inline` "
           "or `crossline`",
           extent);
  }
  constexpr double least_share =
      0.1;  // of its rectangle: a real outline fills more, and wrong numbers far less
  if (static_cast<double>(bins.size()) < least_share * count_nodes(grid.counts()) ||
      std::max(grid.axes[0].coordinates.back(), grid.axes[1].coordinates.back()) > INT32_MAX) {
    refuse("shape", request.file,
           "its {0} traces fill little of a volume of {1}; choose a line with `inline` or `crossline`, or if "
           "those numbers mean nothing, take all the traces with `shape: {{x: {0}}}`",
           bins.size(), extent);
  }
  check_counts(request.file, {grid.axes[0].count, grid.axes[1].count, segy.traces.samples});
  const auto traces = std::make_shared<const TraceMap>(bins, lines, *file);
  if (traces->missing() > 0) {
    request.log.warning(
        "{}: {} of the {} bins {} no trace; each is interpolated along its inline, or past the inline's "
        "end repeats its last trace",
        request.file.string(), traces->missing(), grid.axes[0].count * grid.axes[1].count,
        traces->missing() == 1 ? "has" : "have");
  }
  for (Bin& bin : bins) bin.numbers = {bin.numbers[0] - lines[0].front(), bin.numbers[1] - lines[1].front()};
  place_on_map(grid, *file, segy, bins, request);
  if (grid.outline && request.axes == "xyz") std::swap(grid.outline->along_x, grid.outline->along_y);
  grid.description +=
      fmt::format("{}, {}", numbered ? ", " + extent : "", segy.traces.encoding.description());
  grid.float64 = segy.traces.encoding.type->name == "float64";
  grid.stream = [=, layout = segy.traces](const TileSink& sink) { traces->stream(*file, layout, sink); };
  return grid;
}

}  // namespace raytrace::formats
