#include <algorithm>
#include <cmath>
#include <functional>

#include "formats/earths/earth_table.hpp"
#include "formats/earths/profile_earth.hpp"
#include "formats/earths/rayinvr.hpp"
#include "formats/sps/sps.hpp"
#include "formats/tables/point_table.hpp"
#include "formats/tables/wavelet_table.hpp"
#include "fuzz/scratch_input.hpp"

namespace raytrace::formats {
namespace {

constexpr std::string_view target = FUZZ_TARGET;

/// The bits of an input's first byte, for a table of points. seeds.py has the same.
enum PointBit : unsigned { as_receivers = 1, without_z = 2, with_columns = 4, as_pairs = 8, in_3d = 16 };

void check_points(unsigned options, const std::filesystem::path& file) {
  if ((options & as_pairs) != 0) return require(!read_pairs(file).empty());
  PointRequest request{.file = file,
                       .kind = (options & as_receivers) != 0 ? PointKind::receivers : PointKind::shots,
                       .needs_z = (options & without_z) == 0,
                       .is_3d = (options & in_3d) != 0};
  if ((options & with_columns) != 0) request.columns = {"name", "x", "z"};
  const PointTable points = read_points(request);
  require(!points.x.empty() && points.lines.size() == points.x.size());
  require(points.z.size() == (request.needs_z ? points.x.size() : 0));
  require(std::all_of(points.x.begin(), points.x.end(), [](double x) { return std::isfinite(x); }));
}

void check_sps(unsigned options, const std::filesystem::path& file) {
  if (!is_sps(file)) return;
  if ((options & 1) != 0) return require(!read_sps_relations(file).empty());
  const PointTable points = read_sps_points({.file = file, .is_3d = true});
  require(!points.x.empty() && points.y.size() == points.x.size() && points.z.size() == points.x.size());
  for (const std::string& name : points.names) require(SpsStation::named(name).has_value());
}

void check_rayinvr(unsigned, const std::filesystem::path& file) {
  const RayinvrModel model = read_rayinvr(file);
  require(!model.layers.empty());
  for (const RayinvrLayer& layer : model.layers) {
    for (const RayinvrNodes& nodes : {layer.top, layer.upper_velocity, layer.lower_velocity, model.bottom}) {
      require(!nodes.x.empty() && nodes.x.size() == nodes.values.size() &&
              std::is_sorted(nodes.x.begin(), nodes.x.end()));
    }
  }
}

/// What EarthRows::finish promises. As in TauP, vs may equal vp.
void check_earth_rows(const std::vector<EarthRow>& rows) {
  require(rows.size() > 1 && rows.front().depth < rows.back().depth);
  require(std::ranges::is_sorted(rows, {}, &EarthRow::depth));
  for (const EarthRow& row : rows) require(row.vp > 0 && row.vs >= 0 && row.vs <= row.vp);
}

void check_profile(unsigned, const std::filesystem::path& file) {
  check_earth_rows(read_profile_earth({.file = file}, 0.5).rows);
}

void check_earth(unsigned options, const std::filesystem::path& file) {
  check_earth_rows(read_earth_table(file, (options & 1) != 0 ? EarthFormat::nd : EarthFormat::tvel));
}

void check_wavelet(unsigned options, const std::filesystem::path& file) {
  constexpr std::int64_t most_rows = 64;  // few enough for an input to pass it
  std::vector<std::string> columns;
  if ((options & 1) != 0) columns = {"amplitude", "t"};
  const WaveletTable wavelet = read_wavelet_table(file, columns, most_rows, {});
  const auto rows = std::ssize(wavelet.t);
  require(rows >= 3 && rows <= most_rows && std::ssize(wavelet.amplitude) == rows);
  require(std::ranges::adjacent_find(wavelet.t, std::greater_equal()) == wavelet.t.end());
  for (const auto& column : {wavelet.t, wavelet.amplitude})
    require(std::ranges::all_of(column, [](double number) { return std::isfinite(number); }));
}

}  // namespace
}  // namespace raytrace::formats

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace raytrace::formats;
  return raytrace::read_as_file(data, size,
                                target == "points"    ? check_points
                                : target == "sps"     ? check_sps
                                : target == "profile" ? check_profile
                                : target == "rayinvr" ? check_rayinvr
                                : target == "wavelet" ? check_wavelet
                                                      : check_earth);
}
