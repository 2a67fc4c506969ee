#pragma once

#include <cstdlib>
#include <memory>
#include <vector>

#include "base/memory.hpp"
#include "result/assembler.hpp"

namespace raytrace::result {

/// A column's values, last index fastest. They come from malloc, as realloc grows a large block without
/// copying it. Moving them out of a result costs nothing.
struct Values {
  struct Free {
    void operator()(std::byte* block) const { std::free(block); }
  };

  std::unique_ptr<std::byte[], Free> data;  ///< never null in a result
  std::size_t bytes = 0;

  /// T must be the column's type.
  template <class T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(data.get()), bytes / sizeof(T)};
  }
};

/// All that a result's file would hold. It owes nothing to the survey, and may outlive it.
struct MemoryResult {
  Layout layout;               ///< with the final sizes, the texts, and every attribute
  std::vector<Values> values;  ///< one for each of the layout's columns

  /// Throws std::out_of_range if there is no such column.
  const Values& at(std::string_view path) const;
};

/// Gathers a result in memory.
class MemorySink final : public Sink {
 public:
  /// Writes every column that the layout can fill by itself. The layout must outlive the sink. A result of
  /// more than `most_bytes` is refused: here with an InputError, before allocating, if that is certain, and
  /// else with a RunError when it gets there.
  MemorySink(const StopRequest& stop, const Layout& layout, Record record,
             std::int64_t most_bytes = machine_memory());
  MemorySink(const MemorySink&) = delete;
  MemorySink& operator=(const MemorySink&) = delete;

  void append(const Column& column, std::span<const std::byte> values) override {
    assembler_.append(column, values);
  }
  void add(const Column& column, std::span<const std::int64_t> values) override {
    assembler_.add(column, values);
  }
  void commit(const Tally& tally) override { assembler_.commit(tally); }
  const Tally& tally() const override { return committed_.record.tally; }

  MemoryResult finish() &&;

 private:
  void write(const Column& column, std::int64_t offset, std::span<const std::byte> values);

  const Layout& layout_;
  std::int64_t most_bytes_;
  std::int64_t held_bytes_;
  std::vector<Values> values_;  ///< until the end, `bytes` is the room in each
  Committed committed_;
  Assembler assembler_;
};

}  // namespace raytrace::result
