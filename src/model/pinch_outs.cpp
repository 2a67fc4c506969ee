#include "model/pinch_outs.hpp"

#include <cmath>
#include <utility>

namespace raytrace::model {
namespace {

/// A layer regains its smoothed thickness so many sigmas from its tip. Its top then moves, and bends, about
/// as much as at any smoothed corner.
constexpr double taper_sigmas = 2;
/// So many cubics follow a taper to about 1e-4 of the thickness at its end.
constexpr int taper_pieces = 8;

/// A stretch in which a layer is shut, and the tapers to either side.
struct PinchOut {
  Range shut, tapered;

  /// The share of its thickness that the layer keeps, over an interval that holds no end of either range.
  CurvePiece share_over(double left, double right) const {
    const double middle = (left + right) / 2;
    if (middle < shut.low) return over(hermite({tapered.low, 1, 0}, {shut.low, 0, 0}), left, right);
    if (middle > shut.high) return over(hermite({shut.high, 0, 0}, {tapered.high, 1, 0}), left, right);
    return {left, right, 0, 0, 0, 0};
  }
};

/// The stretches in which two tops touch, from left to right.
std::vector<Range> contacts_of(const Top& upper, const Top& lower, double rounding) {
  std::vector<Range> contacts;
  for (const CurvePiece& gap : gaps_between(upper, lower)) {
    if (range_of(gap).high > rounding) continue;
    if (contacts.empty() || contacts.back().high < gap.left) contacts.emplace_back();
    contacts.back().take({gap.left, gap.right});
  }
  return contacts;
}

/// Two tapers share the lens between them, if it is short.
std::vector<PinchOut> pinch_outs_of(const Top& upper, const Top& lower, double taper, double rounding) {
  const std::vector<Range> contacts = contacts_of(upper, lower, rounding);
  std::vector<PinchOut> found;
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    const Range& shut = contacts[i];
    const Range room = {
        i > 0 ? (contacts[i - 1].high + shut.low) / 2 : 0,
        i + 1 < contacts.size() ? (shut.high + contacts[i + 1].low) / 2 : upper.pieces.back().right};
    found.push_back({shut, room.within({shut.low - taper, shut.high + taper})});
  }
  return found;
}

/// Of the widest gap between two tops, either way, in a stretch.
Thickness widest_gap(const std::vector<CurvePiece>& gaps, const Range& stretch) {
  Thickness widest = {stretch.low, 0};
  for (auto gap = gaps.begin() + physics::strip_at(gaps.data(), static_cast<int>(gaps.size()), stretch.low);
       gap != gaps.end() && gap->left < stretch.high; ++gap) {
    const Range part = stretch.within({gap->left, gap->right});
    for (const double x : turning_points(over(*gap, part.low, part.high))) {
      if (const double size = std::abs(value_at(*gap, x)); size > widest.size) widest = {x, size};
    }
  }
  return widest;
}

/// The cubic with the values and slopes of a product at its ends. The slopes are limited as Fritsch and
/// Carlson's are, so that it cannot change sign.
CurvePiece product(const CurvePiece& a, const CurvePiece& b) {
  const auto end = [&](double x) -> HermiteEnd {
    const double value = value_at(a, x) * value_at(b, x);
    const double steepest = 3 * std::abs(value) / (a.right - a.left);
    const double slope = slope_at(a, x) * value_at(b, x) + value_at(a, x) * slope_at(b, x);
    const bool sinks_inward = (x == a.left) == (slope * value < 0);
    return {x, value, sinks_inward ? std::clamp(slope, -steepest, steepest) : slope};
  };
  return hermite(end(a.left), end(a.right));
}

/// `top`, laid on `kept` in those of the pinch-outs that are still open.
Top laid_on(const Top& top, const Top& kept, std::vector<PinchOut> pinch_outs, double rounding) {
  const std::vector<CurvePiece> gaps = gaps_between(top, kept);
  std::erase_if(pinch_outs, [&](const PinchOut& one) { return widest_gap(gaps, one.shut).size <= rounding; });
  if (pinch_outs.empty()) return top;
  std::vector<double> knots;
  for (const PinchOut& one : pinch_outs) {
    for (int i = 0; i <= taper_pieces; ++i) {
      knots.push_back(std::lerp(one.shut.low, one.tapered.low, static_cast<double>(i) / taper_pieces));
      knots.push_back(std::lerp(one.shut.high, one.tapered.high, static_cast<double>(i) / taper_pieces));
    }
  }
  const std::vector<double> joins = joins_of({&top, &kept}, std::move(knots));
  std::vector<CurvePiece> pieces;
  auto next = pinch_outs.begin();
  for (std::size_t i = 1; i < joins.size(); ++i) {
    const double left = joins[i - 1], right = joins[i], middle = (left + right) / 2;
    while (next != pinch_outs.end() && next->tapered.high < middle) ++next;
    pieces.push_back(piece_over(top, left, right));
    if (next == pinch_outs.end() || middle < next->tapered.low) continue;
    const CurvePiece base = piece_over(kept, left, right);
    pieces.back() = difference(base, product(difference(base, pieces.back()), next->share_over(left, right)));
  }
  return top_from(pieces, joins.back());
}

/// Whether the lower top is the one to keep its shape.
bool keeps_lower(const SmoothedTop& upper, const SmoothedTop& lower, const Range& shut) {
  const auto disturbance = [&](const SmoothedTop& top) {
    const auto moved = [&](double x) { return std::abs(depth_at(top.smooth, x) - depth_at(top.drawn, x)); };
    return std::pair(top.sigma > 0, moved(shut.low) + moved(shut.high));
  };
  return disturbance(lower) <= disturbance(upper);
}

}  // namespace

std::vector<Top> with_pinch_outs_shut(const std::vector<SmoothedTop>& tops, double rounding) {
  std::vector<Top> shut;
  double greatest_sigma = 0;
  for (const SmoothedTop& top : tops) {
    shut.push_back(top.smooth);
    greatest_sigma = std::max(greatest_sigma, top.sigma);
  }
  if (greatest_sigma == 0) return shut;
  const auto pinch_outs_in = [&](std::size_t layer) {
    // Two tops that are not smoothed may yet be parted, when one is laid on a third.
    const double sigma = std::max(tops[layer].sigma, tops[layer + 1].sigma);
    return pinch_outs_of(tops[layer].drawn, tops[layer + 1].drawn,
                         taper_sigmas * (sigma > 0 ? sigma : greatest_sigma), rounding);
  };

  // Tops are lowered from the bottom up. Then they are raised from the surface down, which shuts all the
  // rest.
  for (std::size_t lower = tops.size() - 1; lower > 1; --lower) {
    std::vector<PinchOut> onlaps = pinch_outs_in(lower - 1);
    std::erase_if(onlaps,
                  [&](const PinchOut& one) { return !keeps_lower(tops[lower - 1], tops[lower], one.shut); });
    shut[lower - 1] = laid_on(shut[lower - 1], shut[lower], std::move(onlaps), rounding);
  }
  for (std::size_t lower = 1; lower < tops.size(); ++lower) {
    const Top& above = shut[lower - 1];
    shut[lower] = laid_on(shut[lower], above, pinch_outs_in(lower - 1), rounding);
    // A taper's cubics could stray through a layer that is thinner than their error.
    if (least_thickness(above, shut[lower]).size < -rounding) shut[lower] = deeper_of(shut[lower], above);
  }
  return shut;
}

std::optional<double> find_lens(const SmoothedTop& upper, const SmoothedTop& lower, double rounding) {
  constexpr double least_lens = 1e-3;  // in sigmas: what rounding a kink that is barely a corner moves it by
  if (upper.sigma == lower.sigma) return std::nullopt;
  const std::vector<Range> contacts = contacts_of(upper.drawn, lower.drawn, rounding);
  if (contacts.empty()) return std::nullopt;
  const SmoothedTop& sharper = upper.sigma < lower.sigma ? upper : lower;
  const double sigma = std::max(upper.sigma, lower.sigma);
  const std::vector<CurvePiece> gaps = gaps_between(sharper.smooth, smoothed(sharper.drawn, sigma));
  for (const Range& contact : contacts) {
    if (const Thickness lens = widest_gap(gaps, contact); lens.size > least_lens * sigma) return lens.x;
  }
  return std::nullopt;
}

}  // namespace raytrace::model
