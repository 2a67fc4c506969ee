#pragma once

#include <string>
#include <vector>

#include "kernels/fan/table_amplitudes.hpp"
#include "kernels/fan/table_entries.hpp"
#include "products/eikonal/solver.hpp"
#include "products/mesh.hpp"
#include "run/pipeline.hpp"
#include "run/ruler_buffer.hpp"
#include "search/fan/fan_search.hpp"
#include "search/front/front_search.hpp"

namespace raytrace::products {

/// What all the batches of a survey's tables share.
struct TablePlan {
  struct Table {
    std::string path;
    kernels::TableField field;
    bool strongest;
  };

  TablePlan(const run::Run& run, const kernels::SearchLengths& search_lengths, const Solver& for_fill);

  std::int64_t nodes() const { return std::ssize(mesh.x) * mesh.nodes_a_column(); }

  kernels::SearchLengths lengths;
  ModelMesh mesh;
  std::vector<double> x_probes, y_probes, z_probes;
  std::vector<Table> tables;
  const Solver& solver;
};

/// The memory of one shot and phase while tubes are added.
double bytes_of_a_table(const survey::Tables& wanted);

/// Consecutive values of a table's x.
struct Strip {
  std::int64_t first, count;
};

/// The tables of some shots and phases of a batch. For only one, they may be only some columns.
class Tables {
 public:
  Tables(const run::Batch& batch, const TablePlan& plan, const search::FanRange& range, const Strip& strip);

  void add(const search::FinalTubes& tubes) const;
  void add(const search::FrontRound& round) const;
  void put() const;

 private:
  kernels::TableSet table_set() const;
  void mark_shots() const;
  void read_values(std::size_t table, std::int64_t first, std::span<float> values) const;
  /// Returns, by place, whether the time is the solver's.
  std::vector<bool> put_filled(std::size_t table) const;

  const run::Batch& batch_;
  const TablePlan& plan_;
  search::FanRange range_;
  Strip strip_;
  std::int64_t places_;
  run::RulerBuffer<double> x_probes_, y_probes_, z_probes_;
  run::Buffer<double> x_, y_, z_;
  run::Buffer<unsigned> counts_;
  run::Buffer<kernels::Word> entries_;
  run::Buffer<kernels::TableAmplitudes::Ends> ends_;  ///< empty unless amplitudes are wanted
};

}  // namespace raytrace::products
