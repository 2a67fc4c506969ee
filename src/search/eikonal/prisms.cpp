#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "search/eikonal/parts.hpp"

namespace raytrace::search {
namespace {

/// What one formation has of one row under one triangle of the map. Tops do not cross, so every corner lies
/// in one of the three walls: on a knot's line, or where a top passes through the ceiling or the floor.
class Prism {
 public:
  Prism(const Facets& facets, const Facets::Triangle& knots, int formation, int row)
      : knots_(knots), row_(row) {
    for (int i = 0; i < 3; ++i) {
      tops_[i] = facets.tops_at(knots[i])[formation];
      bases_[i] = facets.tops_at(knots[i])[formation + 1];
    }
  }

  bool has_volume() const {
    return tops_ != bases_ && std::ranges::min(tops_) < row_ + 1 && std::ranges::max(bases_) > row_;
  }

  void shape(Part<3>& part) {
    for (int i = 0; i < 3; ++i) {
      add_corners_on_knot(i);
      add_corners_in_wall(i);
    }
    part.corners.clear();
    part.faces.clear();
    for (int i = 0; i < count_; ++i) part.corners.push_back(corners_[i].at);
    for (int i = 0; i < 3; ++i) add_fan(wall(i), part);
    add_caps(ceiling_plane, top_plane, true, part);
    add_caps(floor_plane, base_plane, false, part);
  }

 private:
  /// The planes that a corner lies in, as bits. The wall from knot i to the next has bit i.
  static constexpr unsigned ceiling_plane = 8, top_plane = 16, floor_plane = 32, base_plane = 64;
  static constexpr int most_corners = 18;  ///< two on each knot, and four in each wall

  /// They are listed in the order of a walk round the triangle.
  struct Corner {
    Vec<double, 3> at;
    unsigned planes;
  };

  struct Ring {
    std::array<int, most_corners> corners = {};
    int count = 0;

    void add(int corner) { corners[count++] = corner; }
    bool operator==(const Ring&) const = default;
  };

  void add(const Vec<double, 3>& at, unsigned planes) {
    for (int i = 0; i < count_; ++i) {
      if (squared_norm(corners_[i].at - at) != 0) continue;
      corners_[i].planes |= planes;
      return;
    }
    corners_[count_++] = {at, planes};
  }

  void add_corners_on_knot(int i) {
    first_in_wall_[i] = count_;
    const double high = std::max(tops_[i], row_), low = std::min(bases_[i], row_ + 1);
    if (high > low) return;
    for (const double z : {high, low}) {
      add(Vec<double, 3>(knots_[i][0], knots_[i][1], z),
          1U << i | 1U << (i + 2) % 3 | (z == row_ ? ceiling_plane : 0) | (z == row_ + 1 ? floor_plane : 0) |
              (z == tops_[i] ? top_plane : 0) | (z == bases_[i] ? base_plane : 0));
    }
  }

  void add_corners_in_wall(int i) {
    const int next = (i + 1) % 3;
    // The prism beyond the wall walks it the other way, and must get the same bits.
    const bool backward = std::pair(knots_[next][0], knots_[next][1]) < std::pair(knots_[i][0], knots_[i][1]);
    const int from = backward ? next : i, to = backward ? i : next;
    const Vec<double, 2> start = vec_cast<double>(knots_[from]), way = vec_cast<double>(knots_[to]) - start;
    const int first = count_;
    for (const auto& [depths, surface] : {std::pair(tops_, top_plane), std::pair(bases_, base_plane)}) {
      for (const auto& [z, level] : {std::pair(row_, ceiling_plane), std::pair(row_ + 1, floor_plane)}) {
        if (z <= std::min(depths[i], depths[next]) || z >= std::max(depths[i], depths[next])) continue;
        const double share = to_grain((z - depths[from]) / (depths[to] - depths[from]));
        const Vec<double, 2> at = start + std::clamp(share, grain, 1 - grain) * way;
        add({at[0], at[1], z}, 1U << i | surface | level);
      }
    }
    const auto walked = [&](const Corner& corner) {
      return taxicab_norm(on_map(corner.at) - vec_cast<double>(knots_[i]));
    };
    std::ranges::stable_sort(std::span(corners_).subspan(first, count_ - first), {}, walked);
  }

  /// Along its upper edge, and back along its lower.
  Ring wall(int i) const {
    Ring upper, lower;
    for (int step = 0; step < count_; ++step) {
      const int corner = (first_in_wall_[i] + step) % count_;
      const unsigned planes = corners_[corner].planes;
      if ((planes & 1U << i) != 0) ((planes & (ceiling_plane | top_plane)) != 0 ? upper : lower).add(corner);
    }
    while (lower.count > 0) upper.add(lower.corners[--lower.count]);
    return upper;
  }

  /// A surface that lies in the level beside it makes one cap with it.
  void add_caps(unsigned level, unsigned surface, bool face_up, Part<3>& part) const {
    const auto cap = [&](unsigned plane) {
      Ring ring;
      for (int step = 0; step < count_; ++step) {
        const int corner = face_up ? count_ - 1 - step : step;
        if ((corners_[corner].planes & plane) != 0) ring.add(corner);
      }
      return ring;
    };
    const Ring flat = cap(level), sloping = cap(surface);
    add_fan(flat, part);
    if (sloping != flat) add_fan(sloping, part);
  }

  /// From the least corner, as the part on the other side does.
  void add_fan(const Ring& ring, Part<3>& part) const {
    const auto at = [&](int i) -> const Vec<double, 3>& { return corners_[ring.corners[i % ring.count]].at; };
    const auto rank = [&](int i) { return std::array{at(i).x, at(i).y, at(i).z}; };
    int hub = 0;
    for (int i = 1; i < ring.count; ++i) hub = rank(i) < rank(hub) ? i : hub;
    for (int i = hub + 2; i < hub + ring.count; ++i) {
      if (squared_norm(cross(at(i - 1) - at(hub), at(i) - at(hub))) == 0) continue;
      part.faces.push_back(
          {{ring.corners[hub], ring.corners[(i - 1) % ring.count], ring.corners[i % ring.count]}});
    }
  }

  Facets::Triangle knots_;
  double row_;
  std::array<double, 3> tops_, bases_;
  std::array<Corner, most_corners> corners_;
  std::array<int, 3> first_in_wall_ = {};
  int count_ = 0;
};

}  // namespace

void for_each_part(const Facets& tops, const Vec<int, 3>& cell, const TakePart<3>& take) {
  Part<3> part;
  for (const Facets::Triangle& half : tops.halves_of(cell)) {
    int first = INT_MAX, end = 0;
    for (const Facets::Knot& knot : half) {
      const std::span<const double> depths = tops.tops_at(knot);
      const auto tops_above = [&](double z) {
        return static_cast<int>(std::ranges::lower_bound(depths, z) - depths.begin());
      };
      first = std::min(first, std::max(tops_above(cell.z) - 1, 0));
      end = std::max(end, tops_above(cell.z + 1));
    }
    for (int formation = first; formation < end; ++formation) {
      Prism prism(tops, half, formation, cell.z);
      if (!prism.has_volume()) continue;
      prism.shape(part);
      take(formation, part);
    }
  }
}

Part<3> whole_cube(const Vec<int, 3>& cell) {
  // Corners are numbered as `unpacked` reads them.
  Part<3> part = {{},
                  {{{0, 1, 3}},
                   {{0, 3, 2}},
                   {{4, 6, 7}},
                   {{4, 7, 5}},
                   {{0, 4, 5}},
                   {{0, 5, 1}},
                   {{2, 3, 7}},
                   {{2, 7, 6}},
                   {{0, 2, 6}},
                   {{0, 6, 4}},
                   {{1, 5, 7}},
                   {{1, 7, 3}}}};
  constexpr int corners = 8;
  part.corners.reserve(corners);
  for (int i = 0; i < corners; ++i)
    part.corners.push_back(vec_cast<double>(cell + kernels::unpacked<3>(i, 1)));
  return part;
}

}  // namespace raytrace::search
