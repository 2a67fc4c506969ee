#pragma once

#include <vector>

#include "base/context.hpp"
#include "store/result_file.hpp"
#include "store/result_writer.hpp"

/// A made-up job with a column of every role, whose values follow from the shot number.
namespace raytrace::toy {

inline constexpr std::int64_t shots = 11;
inline const Context context;

inline result::Layout layout(const result::Shard& shard = {}) {
  using result::Role;
  using result::Type;
  const result::Dimension hit = {"hit", result::Dimension::growing};
  const result::Dimension shot = {"shot", shard.shots_among(shots)};
  const auto place = [](std::int64_t row, std::span<double> out) { out[0] = 100.0 * row; };
  const auto number = [shard](std::int64_t row, std::span<double> out) { out[0] = shard.shot(row); };
  return {
      .columns =
          {{.path = "shots/x",
            .type = Type::f32,
            .role = Role::constant,
            .dimensions = {{"x", shots}},
            .read_row = place},
           {.path = "hits/shot",
            .type = Type::i32,
            .role = Role::by_shot,
            .dimensions = {hit},
            .key = "hits/shot"},
           {.path = "hits/start",
            .type = Type::i64,
            .role = Role::offsets,
            .dimensions = {hit},
            .of = "sample",
            .key = "hits/shot"},
           {.path = "samples/t", .type = Type::f64, .role = Role::slices, .dimensions = {{"sample", -1}}},
           {.path = "matrix/ends",
            .type = Type::i64,
            .role = Role::ends,
            .dimensions = {{"bound", -1}},
            .of = "entry",
            .key = "hits/shot",
            .width = 9},
           {.path = "matrix/data", .type = Type::u16, .role = Role::slices, .dimensions = {{"entry", -1}}},
           {.path = "maps/shot",
            .type = Type::i32,
            .role = Role::by_shot,
            .dimensions = {shot},
            .key = "maps/shot",
            .read_row = number},
           {.path = "maps/deep/v",
            .type = Type::f32,
            .role = Role::by_shot,
            .dimensions = {shot, {"a", 2}, {"b", 3}},
            .key = "maps/shot"},
           {.path = "cover/n", .type = Type::i64, .role = Role::sum, .dimensions = {{"cell", 2}}},
           {.path = "cover/half",
            .type = Type::f64,
            .role = Role::scaled,
            .dimensions = {{"cell", 2}},
            .of = "cover/n",
            .factor = 0.5}},
      .texts = {{"survey", "", {"a: \"ä\"\n"}}}};
}

/// Shot s has s % 3 hits, each with 1000 s samples and s entries.
inline void write_shot(result::Sink& writer, const result::Layout& columns, std::int64_t shot) {
  const auto append = [&]<class T>(const char* path, const std::vector<T>& values) {
    writer.append(*columns.find(path), std::as_bytes(std::span(values)));
  };
  for (std::int64_t hit = 0; hit < shot % 3; ++hit) {
    append("hits/shot", std::vector<std::int32_t>(1, shot));
    append("hits/start", std::vector<std::int64_t>(1, 0));
    append("samples/t", std::vector<double>(1000 * shot, shot + 0.25 * hit));
    append("matrix/ends", std::vector<std::int64_t>(1, shot));
    append("matrix/data", std::vector<std::uint16_t>(shot, shot));
  }
  for (int i = 0; i < 6; ++i) append("maps/deep/v", std::vector<float>(1, 6 * shot + i));
  writer.add(*columns.find("cover/n"), std::vector<std::int64_t>{1, shot});
}

inline void write_shots(result::Sink& writer, const result::Layout& columns, std::int64_t end,
                        const result::Shard& shard = {}) {
  for (std::int64_t local = writer.tally().counts.at("rays_traced"); local < end; ++local) {
    write_shot(writer, columns, shard.shot(local));
    writer.commit({.counts = {{"rays_traced", 1}}, .peaks = {{"hits/last", shard.shot(local)}}});
  }
}

inline void run(const store::Destination& destination) {
  const result::Layout columns = layout(destination.shard);
  store::ResultWriter writer(context, destination, columns, {"cpu", ""}, 30);
  write_shots(writer, columns, destination.shard.shots_among(shots), destination.shard);
  writer.finish();
}

inline std::map<std::string, std::vector<double>> data_of(const std::filesystem::path& file) {
  const store::ResultFile result(file);
  result.check_values();
  std::map<std::string, std::vector<double>> data;
  for (const result::Column& column : result.layout().columns)
    data[column.path] = result.read_all<double>(column.path);
  return data;
}

}  // namespace raytrace::toy
