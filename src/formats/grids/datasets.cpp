#include "formats/grids/datasets.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

bool wants_plane(const GridRequest& request) { return request.is_surface() || request.axes.size() == 2; }

bool has_depth_label(const Dataset& dataset) {
  return dataset.dimension && std::ranges::any_of(long_indices(dataset.counts), [&](std::size_t index) {
           return label_of(dataset.dimension(index)).direction == 'z';
         });
}

/// Where the keys leave the rank open, a 2-D array beside a volume is a map, such as its topography, unless
/// it has depth for an index. A lone section is what a 2-D survey means.
std::vector<std::string> suitable_datasets(const GridRequest& request, const std::vector<Dataset>& datasets) {
  std::vector<std::string> planes, volumes;
  for (const Dataset& dataset : datasets)
    (rank_of(dataset.counts) == 3 ? volumes : planes).push_back(dataset.name);
  if (request.names_volume()) return volumes;
  if (wants_plane(request) || volumes.empty()) return planes;
  for (const Dataset& dataset : datasets) {
    if (rank_of(dataset.counts) == 3 || !has_depth_label(dataset)) continue;
    if (planes.size() == 1) return planes;
    volumes.push_back(dataset.name);
  }
  return volumes;
}

}  // namespace

std::string choose_dataset(const GridRequest& request, const std::vector<Dataset>& datasets) {
  if (request.dataset) return *request.dataset;
  const std::vector<std::string> suitable = suitable_datasets(request, datasets);
  if (suitable.size() != 1) refuse_dataset(request, datasets);
  return suitable.front();
}

void refuse_dataset(const GridRequest& request, const std::vector<Dataset>& datasets) {
  const std::vector<std::string> suitable = suitable_datasets(request, datasets);
  const bool has_volume =
      std::ranges::any_of(datasets, [](const Dataset& one) { return rank_of(one.counts) == 3; });
  const std::string_view kind = request.names_volume()                ? "3-D"
                                : has_volume && !wants_plane(request) ? "2-D or 3-D"
                                                                      : "2-D";
  const std::string fault =
      request.dataset
          ? fmt::format("has no {} array of numbers named '{}'", kind, text::excerpt(*request.dataset))
          : fmt::format("has {} {} array of numbers", suitable.empty() ? "no" : "more than one", kind);
  if (suitable.empty()) {
    refuse("dataset", request.file, "{}; {}", fault,
           request.is_surface() ? "save the surface as one in x and y"
           : datasets.empty()
               ? "save a 2-D section or a 3-D volume of the model"
               : "check `axes`, which names x, y and z for a volume, and x and z for a section");
  }
  refuse("dataset", request.file, "{}; set `dataset` to {}", fault,
         text::excerpt(text::one_of({suitable.begin(), suitable.end()}), list_excerpt));
}

}  // namespace raytrace::formats
