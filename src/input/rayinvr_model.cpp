#include <algorithm>

#include "formats/earths/rayinvr.hpp"
#include "input/digest.hpp"
#include "input/earth.hpp"
#include "input/extent.hpp"
#include "input/input_file.hpp"
#include "input/tops.hpp"
#include "model/fields.hpp"
#include "model/pinch_outs.hpp"

namespace raytrace::input {
namespace {

using formats::RayinvrModel;
using formats::RayinvrNodes;
using model::Range;
using model::Top;

/// The file has two decimals, so boundaries that are meant to touch may cross by this many km.
constexpr double file_rounding = 0.0101;

std::vector<const RayinvrNodes*> groups_of(const RayinvrModel& file) {
  std::vector<const RayinvrNodes*> groups = {&file.bottom};
  for (const formats::RayinvrLayer& layer : file.layers) {
    groups.insert(groups.end(), {&layer.top, &layer.upper_velocity, &layer.lower_velocity});
  }
  return groups;
}

class RayinvrBuilder {
 public:
  RayinvrBuilder(const Section& section, LengthUnit units)
      : section_(section),
        key_(section.get("file", "v.in")),
        path_(key_.file()),
        per_km_(1000 / metres_in(units)) {
    file_ = read_input(section, [&] { return formats::read_rayinvr(path_); });
    Digest digest;
    for (const RayinvrNodes* nodes : groups_of(file_)) digest.add(nodes->x).add(nodes->values);
    key_.identify(digest.text());
  }

  model::Model build() {
    read_extent();
    const double smooth = read_boundary_smoothing(section_, model_);
    for (Top& top : boundaries()) boundaries_.emplace_back(std::move(top), smooth);
    tops_ = model::with_pinch_outs_shut(boundaries_, model_.rounding());
    Top lower;
    for (std::size_t i = 0; i < file_.layers.size(); ++i) {
      const formats::RayinvrLayer& layer = file_.layers[i];
      if (i == 0 && is_zero(layer.upper_velocity))
        fail(layer.upper_velocity, "the first layer needs an upper velocity");
      const Top upper = is_zero(layer.upper_velocity) ? lower : curve(layer.upper_velocity, 0);
      lower = is_zero(layer.lower_velocity) ? upper : curve(layer.lower_velocity, 0);
      model_.formations.push_back(fmt::format("layer{}", i + 1));
      add_layer(i, i + 1, upper, lower);
    }
    if (model::depths_of(boundaries_.back().drawn).low < model_.height - model_.rounding()) {
      section_.log().info(
          "model: the bottom of {} is not flat; below it, the last layer's lower velocity holds",
          path_.string());
      add_layer(tops_.size() - 1, tops_.size() - 1, lower, lower);
    }
    clip_to_top_edge(model_);
    return std::move(model_);
  }

 private:
  [[noreturn]] void fail(const RayinvrNodes& nodes, std::string_view message) const {
    key_.fail(fmt::format("{}:{}: {}", path_.string(), nodes.line, message));
  }

  void read_extent() {
    require_flat_earth(section_);
    Range x;
    for (const RayinvrNodes* nodes : groups_of(file_))
      x.take({nodes->x.front() * per_km_, nodes->x.back() * per_km_});
    const std::vector<double>& surface = file_.layers.front().top.values;
    const std::vector<double>& bottom = file_.bottom.values;
    const Range z = {*std::min_element(surface.begin(), surface.end()) * per_km_,
                     *std::max_element(bottom.begin(), bottom.end()) * per_km_};
    // A file of constants gives only its right end.
    const Range across = x.length() > 0 ? read_crop(section_, "x", x) : read_span(section_, "x", {0, x.high});
    set_extent(model_, across, read_crop(section_, "z", z));
  }

  /// Depths or velocities along x, less `datum`, in the model's units. The outer values continue outward.
  Top curve(const RayinvrNodes& nodes, double datum) const {
    std::vector<double> x;
    std::vector<double> values;
    const auto add = [&](double at, double value) {
      x.push_back(at);
      values.push_back(value * per_km_ - datum);
    };
    const auto place = [&](std::size_t i) { return model_.frame.model_x(nodes.x[i] * per_km_); };
    if (place(0) > 0) add(0, nodes.values.front());
    for (std::size_t i = 0; i < nodes.x.size(); ++i) add(place(i), nodes.values[i]);
    if (x.back() < model_.width) add(model_.width, nodes.values.back());
    return model::top_through(x, values, model::Shape::linear, model_.width);
  }

  /// The layers' tops, then the bottom.
  std::vector<Top> boundaries() const {
    std::vector<Top> tops = {curve(file_.layers.front().top, model_.frame.z0)};
    for (std::size_t i = 1; i <= file_.layers.size(); ++i) {
      const RayinvrNodes& nodes = i < file_.layers.size() ? file_.layers[i].top : file_.bottom;
      const Top top = curve(nodes, model_.frame.z0);
      const model::Thickness gap = model::least_thickness(tops.back(), top);
      if (gap.size < -file_rounding * per_km_) {
        fail(nodes, fmt::format("the top of layer{} lies {:.4g} km above that of layer{} at x = {:.6g} km; "
                                "boundaries may touch but not cross",
                                i + 1, -gap.size / per_km_, i, model_.frame.survey_x(gap.x) / per_km_));
      }
      tops.push_back(gap.size < -model_.rounding() ? model::deeper_of(top, tops.back()) : top);
    }
    return tops;
  }

  bool is_zero(const RayinvrNodes& velocity) const {
    const auto zeros = std::count(velocity.values.begin(), velocity.values.end(), 0.0);
    if (zeros > 0 && zeros < std::ssize(velocity.values)) {
      fail(velocity, "some of these velocities are 0 and some are not; give them all, or a single 0");
    }
    return zeros > 0;
  }

  /// The least thickness of a smoothed layer wherever the file gives it any, up to the tips of its wedges.
  /// Those are then shut as cusps, in which the file's rule would have no finite gradient.
  double thickness_at_tips(const model::SmoothedTop& top, const model::SmoothedTop& bottom) const {
    const auto between = [](const Top& upper, const Top& lower, double x) {
      return model::depth_at(lower, x) - model::depth_at(upper, x);
    };
    const std::vector<double> joins =
        model::joins_of({&top.drawn, &bottom.drawn, &top.smooth, &bottom.smooth});
    Range thickness;
    for (std::size_t i = 1; i < joins.size(); ++i) {
      if (between(top.drawn, bottom.drawn, (joins[i - 1] + joins[i]) / 2) <= model_.rounding()) continue;
      for (const double x : {joins[i - 1], joins[i]}) {
        // A tip on the model's side stays where it is.
        if (const double size = between(top.smooth, bottom.smooth, x); size > model_.rounding())
          thickness.take(size);
      }
    }
    return thickness.empty() ? 0 : thickness.low;
  }

  /// Between the boundaries of two indices.
  void add_layer(std::size_t top, std::size_t bottom, const Top& upper, const Top& lower) {
    const bool curved = boundaries_[top].sigma > 0;
    model::Layer layer = {.top = tops_[top], .formation = static_cast<int>(model_.formations.size()) - 1};
    const Top& base = tops_[bottom];
    const model::Field density = model::constant_field(default_density);
    const std::vector<double> walls = model::joins_of({&layer.top, &base, &upper, &lower});
    const double thinnest = curved ? thickness_at_tips(boundaries_[top], boundaries_[bottom]) : 0;
    for (std::size_t i = 1; i < walls.size(); ++i) {
      const auto piece = [&](const Top& whole) { return model::piece_over(whole, walls[i - 1], walls[i]); };
      const model::Field vp = curved ? model::curved_wedge_field(piece(layer.top), piece(base), piece(upper),
                                                                 piece(lower), thinnest, model_.rounding())
                                     : model::wedge_field(piece(layer.top), piece(base), piece(upper),
                                                          piece(lower), model_.rounding());
      layer.blocks.push_back({walls[i], vp, model::scaled_field(vp, default_vs_per_vp), density, {}});
    }
    model_.layers.push_back(std::move(layer));
  }

  Section section_;
  Value key_;
  std::filesystem::path path_;
  double per_km_;
  std::vector<model::SmoothedTop> boundaries_;
  std::vector<Top> tops_;  ///< of those, as they are traced
  RayinvrModel file_;
  model::Model model_;
};

}  // namespace

Earth read_rayinvr_model(const Section& section, LengthUnit units) {
  Earth earth = {.model = RayinvrBuilder(section, units).build()};
  earth.defaults.assign(earth.model.formations.size(), {.vs = true, .density = true});
  return earth;
}

}  // namespace raytrace::input
