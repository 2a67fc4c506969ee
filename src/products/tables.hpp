#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "kernels/paint_tables.hpp"
#include "products/eikonal.hpp"
#include "products/mesh.hpp"
#include "trace/pipeline.hpp"
#include "trace/ruler_buffer.hpp"

namespace raytrace::products {

/// What all the batches of a survey's tables share.
struct TablePlan {
  struct Table {
    std::string path;
    kernels::TableField field;
    bool strongest;
  };

  explicit TablePlan(const survey::Survey& survey);

  std::int64_t nodes() const { return std::ssize(mesh.x) * std::ssize(mesh.z); }
  /// The memory of one shot and phase while it is painted.
  double bytes() const { return static_cast<double>(nodes()) * static_cast<double>(4 + 8 * tables.size()); }

  ModelMesh mesh;
  std::vector<double> x_probes, z_probes;
  std::vector<Table> tables;

  std::array<std::optional<Eikonal>, 2> eikonals;  ///< by wave, for `fill`
};

/// The tables of one batch of shots.
class Tables {
 public:
  Tables(const trace::Batch& batch, const TablePlan& plan);

  void paint(const kernels::Fan* fans, const kernels::Tube* tubes, int count) const;
  void put() const;

 private:
  void mark_shots() const;
  void read_values(std::size_t table, std::int64_t first, std::span<float> values) const;
  void put_filled(std::size_t table) const;

  const trace::Batch& batch_;
  const TablePlan& plan_;
  std::int64_t phases_, places_;
  trace::RulerBuffer<double> x_probes_, z_probes_;
  trace::Buffer<double> x_, z_;
  trace::Buffer<unsigned> counts_;
  trace::Buffer<kernels::Word> entries_;
};

}  // namespace raytrace::products
