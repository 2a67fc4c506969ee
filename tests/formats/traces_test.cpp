#include <cmath>
#include <functional>

#include "formats/grids/samples.hpp"
#include "formats/trace_writer.hpp"

namespace raytrace::formats {
namespace {

TEST_CASE_FIXTURE(FileFixture, "SEG-Y sample formats in both byte orders") {
  for (const std::endian order : {std::endian::big, std::endian::little}) {
    check_ramp({write("v.sgy", TraceWriter{order}.line<float>(5).bytes())}, five_x, six_z);
    check_ramp({write("v.SEGY", TraceWriter{order}.line<double>(6).bytes())}, five_x, six_z);
    check_ramp({write("v.bin", TraceWriter{order}.line<std::int32_t>(2).bytes())}, five_x, six_z);
    check_ramp({write("v.sgy", TraceWriter{order}.line<std::int16_t>(3).bytes())}, five_x, six_z);
  }
  CHECK_FALSE(logged("warning"));
}

TEST_CASE("an IBM float has the value that the standard defines") {
  const auto value_of = [](std::uint32_t word) {
    double value = 0;
    find_sample_type("ibm")->decode(bytes_of(word).data(), std::endian::little, {&value, 1});
    return value;
  };
  CHECK(value_of(0x00000000) == 0);
  CHECK(value_of(0x41100000) == 1);
  CHECK(value_of(0xC276A000) == -118.625);
  CHECK(value_of(0x435DC000) == 1500);
  CHECK(value_of(0x40FFFFFF) == 1 - 0x1p-24);
  // Unnormalised: the fraction starts with zeros.
  CHECK(value_of(0x4405DC00) == 1500);
  CHECK(value_of(0x460005DC) == 1500);
  CHECK(value_of(0x43000000) == 0);
  // The ends of float32's range, and past them.
  CHECK(value_of(0x60FFFFFF) == std::numeric_limits<float>::max());
  CHECK(value_of(0x21400000) == std::numeric_limits<float>::min());
  CHECK(std::isnan(value_of(0x61100000)));
  CHECK(value_of(0x00100000) == 0);
}

TEST_CASE_FIXTURE(FileFixture, "IBM floats") {
  for (const std::endian order : {std::endian::big, std::endian::little}) {
    forget_log();
    TraceWriter writer{order};
    writer.line<float>(1);
    for (int i = 0; i < 30; ++i) {  // 0x43 is the exponent 16^3
      const auto value = static_cast<std::uint32_t>(ramp_values(5, 6)[i]);
      writer.put<std::uint32_t>(writer.traces[i / 6], 241 + 4 * (i % 6), 0x43000000 | value << 12);
    }
    check_ramp({write("v.sgy", writer.bytes())}, five_x, six_z);
    writer.put<std::uint16_t>(writer.head, 3225, 5);
    read_grid({write("v.sgy", writer.bytes())});
    CHECK(logged("`dtype: ibm`"));
    check_ramp({.file = folder.path() / "v.sgy", .dtype = "ibm"}, five_x, six_z);
    check_refused({write("v.sgy", TraceWriter{order}.line<float>(1).bytes())}, "units", "dtype");
  }
}

TEST_CASE_FIXTURE(FileFixture, "SEG-Y extended headers, revision 2 and large counts") {
  TraceWriter writer;
  model::Axis z = six_z;
  std::string trailer;
  SUBCASE("counted text headers") {
    writer.line<float>(5).put<std::int16_t>(writer.head, 3505, 2);
    writer.head.append(6400, ' ');
  }
  SUBCASE("text headers that end in a stanza") {
    writer.line<float>(5).put<std::int16_t>(writer.head, 3505, -1);
    writer.head.append(3200, ' ').append("((SEG: EndText))").append(3184, ' ');
  }
  SUBCASE("junk in bytes that were spare") {
    writer.line<float>(5).put<std::int16_t>(writer.head, 3505, 0x4040);
  }
  SUBCASE("counts past 32767") {
    writer.samples = 40000;
    writer.line<float>(5).put<std::uint16_t>(writer.head, 3217, 50000);
    z = {40000, 0, 50};
  }
  SUBCASE("revision 2") {
    writer.samples = 70000;
    writer.line<float>(5).head[3500] = 2;
    writer.put<std::int32_t>(writer.head, 3269, 70000);
    writer.put<double>(writer.head, 3273, 100'000);
    writer.put<std::int32_t>(writer.head, 3507, 1);
    writer.put<std::int32_t>(writer.head, 3529, 1);
    for (std::string& trace : writer.traces) trace.insert(240, 240, '\0');
    trailer.assign(3200, ' ');
    z = {70000, 0, 100};
  }
  check_ramp({.file = write("v.sgy", writer.bytes() + trailer), .quantity = Quantity::q}, five_x, z);
}

TEST_CASE_FIXTURE(FileFixture, "SEG-Y headers that lie") {
  const auto with = [&](int byte, std::uint16_t value) {
    TraceWriter writer;
    writer.line<float>(5).put(writer.head, byte, value);
    return write("v.sgy", writer.bytes());
  };
  check_refused({with(3217, 10)}, "spacing", "10 thousandths");
  check_ramp({.file = with(3217, 10), .z = {.spacing = 10}}, five_x, six_z);
  check_refused({with(3225, 0)}, "dtype", "code, 0");
  check_ramp({.file = with(3225, 0), .dtype = "float32"}, five_x, six_z);
  check_refused({with(3225, 3)}, "file", "int16");
  check_ramp({with(3221, 65535)}, five_x, six_z);
  check_ramp({with(3255, 2)}, {5, 0, 20 * 0.3048}, {6, 0, 10 * 0.3048});
  check_ramp({.file = with(3255, 1), .survey_units = LengthUnit::km, .units = "m/s"}, {5, 0, 0.02},
             {6, 0, 0.01}, 1e-3);
  check_refused({write("cut.sgy", TraceWriter().line<float>(5).bytes().substr(0, 4500))}, "file", "cut.sgy");
}

TEST_CASE_FIXTURE(FileFixture, "SEG-Y trace coordinates") {
  const auto at = [&](const std::vector<int>& xs) {
    TraceWriter writer;
    writer.line<float>(5);
    for (int ix = 0; ix < 5; ++ix) {
      writer.traces[ix].replace(70, 10, 10, '\0');
      writer.put<std::int32_t>(writer.traces[ix], 181, xs[ix]);
    }
    return write("v.sgy", writer.bytes());
  };
  check_ramp({at({0, 12, 25, 37, 50})}, {5, 0, 12.5}, six_z);
  check_ramp({at({0, 5000, 10000, 15000, 19999})}, {5, 0, 5000}, six_z);
  check_refused({at({0, 0, 0, 0, 0})}, "spacing", "gives none");
  check_refused({at({0, 10, 20, 0, 10})}, "spacing", "one way");
}

TEST_CASE_FIXTURE(FileFixture, "revision 0 leaves the CDP's bytes spare") {
  const auto with_cdp_step = [&](int step, char revision) {
    TraceWriter writer;
    writer.line<float>(5).head[3500] = revision;
    for (int ix = 0; ix < 5; ++ix) writer.put<std::int32_t>(writer.traces[ix], 181, step * ix);
    return write("v.sgy", writer.bytes());
  };
  check_ramp({with_cdp_step(10, 1)}, {5, 0, 1}, six_z);
  check_ramp({with_cdp_step(200, 0)}, five_x, six_z);
  CHECK_FALSE(logged("warning"));
  check_ramp({with_cdp_step(10, 0)}, five_x, six_z);
  CHECK(logged("the source or group coordinates say 20 and are used"));
}

TEST_CASE_FIXTURE(FileFixture, "revision 2 has its depth interval in whole units") {
  const auto with = [&](std::uint16_t interval, double extended) {
    TraceWriter writer;
    writer.line<float>(5).head[3500] = 2;
    writer.put(writer.head, 3217, interval);
    writer.put(writer.head, 3273, extended);
    return write("v.sgy", writer.bytes());
  };
  check_ramp({with(10, 0)}, five_x, six_z);
  check_ramp({with(12, 12.5)}, five_x, {6, 0, 12.5});
  CHECK_FALSE(logged("warning"));
  check_ramp({with(250, 0)}, five_x, {6, 0, 250});
  CHECK(logged("taken for 250 of them"));
  check_ramp({with(10'000, 0)}, five_x, six_z);
  CHECK(logged("taken for 10 of them"));
}

TEST_CASE_FIXTURE(FileFixture, "a line from a SEG-Y volume") {
  TraceWriter writer;
  writer.line<float>(5).traces.clear();
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      if (row == 1 && column == 3) continue;
      std::string& trace = writer.add<float>(row == 1 ? column : column == 1 ? row : 0);
      writer.put<std::int32_t>(trace, 181, 20 * column);
      writer.put<std::int32_t>(trace, 185, 30 * row);
      writer.put<std::int32_t>(trace, 189, 100 + 4 * row);
      writer.put<std::int32_t>(trace, 193, 7 + 2 * column);
    }
  }
  const auto file = write("v.sgy", writer.bytes());
  check_refused({.file = file, .axes = "xz"}, "axes", "5 inlines (100 to 116, step 4)");
  check_refused({.file = file, .inline_number = 101}, "inline", "no inline 101");
  check_ramp({.file = file, .crossline_number = 9}, {5, 0, 30}, six_z);
  check_ramp({.file = file, .inline_number = 104}, five_x, six_z);
  check_ramp({.file = file, .inline_number = 104, .x = {.spacing = 5}}, {5, 0, 5},
             six_z);  // the gap stays a gap
}

TEST_CASE_FIXTURE(FileFixture, "Seismic Unix") {
  for (const std::endian order : {std::endian::big, std::endian::little}) {
    for (const int samples : {6, 257}) {  // 257 reads the same in both orders
      TraceWriter writer{order, samples, ""};
      for (int ix = 0; ix < 5; ++ix) writer.add<float>(ix);
      check_refused({write("v.su", writer.bytes())}, "spacing", "gives none");
      writer.put(writer.traces[0], 181, 0.01F);
      writer.put(writer.traces[0], 189, 0.02F);
      writer.put(writer.traces[0], 193, 1.1F);
      check_ramp({.file = write("unnamed", writer.bytes()), .survey_units = LengthUnit::km, .units = "m/s"},
                 {5, 1.1, 0.02}, {samples, 0, 0.01}, 1e-3);
      check_refused({write("cut.su", writer.bytes() + "x")}, "file", "cut.su");
    }
  }
}

}  // namespace
}  // namespace raytrace::formats
