#include "formats/earths/earth_table.hpp"
#include "formats/earths/rayinvr.hpp"
#include "formats/support.hpp"
#include "formats/tables/point_table.hpp"

namespace raytrace::formats {
namespace {

using namespace std::string_literals;

using Numbers = std::vector<double>;
using Names = std::vector<std::string>;

struct TableFixture : FileFixture {
  PointTable points(std::string_view content, PointRequest request = {}) const {
    request.file = write("t.csv", content);
    return read_points(with_log(request));
  }
  void refused(const std::string& content, const char* key, const char* words) const {
    CAPTURE(content);
    check_refused([&] { points(content); }, key, words);
  }
};

TEST_CASE_FIXTURE(TableFixture, "point tables as people save them") {
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("x\tz\r\n100.5\t0\r\n2000\t12.25\r\n")) utf16 += {c, '\0'};
  for (const std::string& table :
       Names{"x,z\n100.5,0\n2000,12.25\n",
             "100.5 0\n2000\t12.25",
             "100,5 0\r2000 12,25\r",
             "100.5, 0, \n2000, 12.25 # deep\n",
             "Line 7\n\n1.005D2 0\n2e3 12.25 ! deep\n",
             "# line 7\n\nZ, X\n0, 100.5\n\n12.25, 2000\n",
             "# columns: z x\n0 100.5\n# x z\n12.25 2000\n",
             "\xEF\xBB\xBFShots, line 7\r\nName;X (m);Depth (m)\r\nA 1;100,5;0\r\nB 2;2.000;12,25\r\n;;\r\n",
             "\"id\",\"x\",\"elevation\"\n\"a,b\",\"100.5\",\"0\"\n\"c\",\"2,000\",\"\u221212.25\"\n",
             "sep=;\nExported;2024;12\nx;y;z;note\n100,5;7;0\n2\u00A0000;7;12,25;wet\n",
             "Source X [km]\tsource_depth_m\n0.1005\t0\n2\t12.25\n",
             "x,depth\nkm,m\n0.1005,0\n2,12.25\n",
             "X (m)   Elevation (m)\n-----   ----\n100.5   0\n2000    -12.25\n",
             "z x\n0\t\t100.5\n12.25\t2000\n",
             "x z remark\n100.5 0\n2000 12.25 by the road\n",
             "```\n| x | z |\n|---|---|\n| 100.5 | 0 |\n| 2000 | 12.25 |\n```\n",
             ",x,z\n0,100.5,0\n1,2000,12.25\n",
             "\"X\n(m)\",z,note\n100.5,0,\"wet\n7,8\nsand\"\n2000,12.25\n",
             "x,z,note\n100.5,0,\"\n2000,12.25,\"\n",
             "# 20 \xB0\r\nx;z;Gel\xE4nde\r\n100,5;0;b\xF6\r\n2000;12,25;\xE9\r\n",
             utf16}) {
    CAPTURE(table);
    const PointTable read = points(table);
    CHECK(read.x == Numbers{100.5, 2000});
    CHECK(read.z == Numbers{0, 12.25});
  }
}

TEST_CASE_FIXTURE(TableFixture, "names, lines, offsets and the survey's columns") {
  const PointTable named = points("name,x,z\nS\u00FCd,1,2\n\n\"5\"\" well\",3,4\nShot #3,5,6\n");
  CHECK(named.names == Names{"S\u00FCd", "5\" well", "Shot #3"});
  CHECK(named.lines == std::vector<std::int64_t>{2, 4, 5});
  CHECK(points("offset z\n-50 0\n", {.kind = PointKind::receivers}).offsets);
  CHECK(points("a 1 2\nb 3 4\n", {.columns = {"name", "z", "x"}}).x == Numbers{2, 4});
  CHECK(points("E (km),D (m)\n1,2\n", {.columns = {"x", "elevation"}}).x == Numbers{1000});
  CHECK(points("x (m),z (m)\n1500,2\n", {.survey_units = LengthUnit::km}).x == Numbers{1.5});
  CHECK(points("x\n1,5\n2\n", {.needs_z = false}).x == Numbers{1.5, 2});
  CHECK(points("1,5\n2,7\n", {.needs_z = false}).x == Numbers{1, 2});
  check_refused([&] { points("1 2 3\n", {.columns = {"x", "z"}}); }, "columns", "has 3");
}

TEST_CASE_FIXTURE(TableFixture, "a name in a code page is read with a warning") {
  points("name,x,z,note\nS\u00FCd,1,2,\xE9\n");
  CHECK_FALSE(logged("not UTF-8"));
  CHECK(points("name,x,z\nOst,1,2\n\xD8st,3,4\n").names == Names{"Ost", "\\xD8st"});
  CHECK(logged("t.csv:3: a name is not UTF-8"));
}

TEST_CASE_FIXTURE(TableFixture, "a long table keeps its characters, line ends and quoted cells") {
  constexpr int rows = 20'000;  // several of the pieces in which a file is decoded
  std::string utf16 = "\xFF\xFE";
  std::string latin = "name,x,z,note\r\n";
  for (int i = 0; i < rows; ++i) latin += "\xFC," + std::to_string(i) + ",0,\"wet\r\nsand\"\r\n";
  for (const char c : latin) utf16 += {c, '\0'};
  const PointTable read = points(utf16);
  CHECK(read.names == Names(rows, "\u00FC"));
  CHECK(read.x.back() == rows - 1);
  CHECK(read.lines.back() == 2 * rows);
}

TEST_CASE_FIXTURE(TableFixture, "doubtful point tables are refused") {
  refused("", "file", "no rows");
  refused("x,z\n", "file", "no rows");
  refused("1 100 0\n2 200 0\n", "columns", "columns: [name, x, z]");
  refused("x,y\n1,2\n", "columns", "no z");
  refused("lon,lat\n1,2\n", "columns", "no x");
  refused("offset,z\n1,2\n", "columns", "no x");
  refused("x,y,z\n1,5,0\n2,6,0\n", "file", "t.csv:3: y is 6");
  refused("x,depth,elevation\n1,2,3\n", "file", "'depth' and 'elevation'");
  refused("x (deg),z\n1,2\n", "file", "'deg'");
  refused("x,z\n100,5,0\n", "file", "t.csv:2: has 3 cells");
  refused("name x z\nShot 1 100 0\n", "file", "t.csv:2: has 4 cells");
  refused("x\tz\n1,234\t0\n", "file", "1234 or 1.234");
  refused("x,z\n1,2\n#N/A,3\n", "file", "t.csv:3");
  refused("x,z\n1,2\nnan,3\n", "file", "'nan'");
  refused("x,z\n1,\n", "file", "is empty");
  refused("1OO 0\n200 0\n", "file", "'1OO'");
  refused("n/a,0\n200,0\n", "file", "'n/a'");
  refused("\uFF11\uFF10 0\n200 0\n", "file", "t.csv:1");
  refused("x,z,note\n1,2,\"a\nb\"\n?,2\n", "file", "t.csv:4");
  refused("name,x\na,1\n", "columns", "among 'name, x'");
  refused("1,2\nx,z\n3,4\n", "file", "above the header");
  refused("name,x,z\na,1,2\nTotal,1,2\n", "file", "t.csv:3");
  refused("x\0,\0z\0"s, "file", "save it as UTF-8");
  refused("1\240000;2\240000\n500;300\n", "file", "t.csv:1: column 1 holds '1\\xA0000'");
  refused("x;z\n500;300\n1\240000;0\n", "file", "save the file as UTF-8");
  refused("PK\x03\x04", "file", "CSV");
}

TEST_CASE_FIXTURE(TableFixture, "a first line may count the rows") {
  for (const char* table : {"2\n100 0\n300 5\n", "Line 7\n2,\n100,0\n300,5\n", "2 shots\n100;0\n300;5\n",
                            "2 shots\n100 0\n300 5\n", "2 # sensors\n#z x\n0 100\n5 300\n",
                            "x z\n2\n100 0\n300 5\n", "2\nx z\n100 0\n300 5\n"}) {
    CAPTURE(table);
    CHECK(points(table).x == Numbers{100, 300});
    CHECK(points(table).z == Numbers{0, 5});
  }
  refused("3\n100 0\n300 5\n", "file", "t.csv:1: this looks like a count of 3 rows, but 2 follow");
  CHECK(read_pairs(write("p.csv", "2\n0 1\n0 2\n")).size() == 2);
  CHECK(points("2\n100\n300\n", {.needs_z = false}).x == Numbers{2, 100, 300});
  CHECK(logged("could be a count"));
  CHECK(points("100 Athens\n200 Rome\n", {.columns = {"x", "name"}, .needs_z = false}).x ==
        Numbers{100, 200});

  std::string values;
  for (const double value : ramp_values(5, 6)) values += fmt::format("{}\n", value);
  for (const std::string count : {"30\n", "5 6\n"})
    check_ramp(shaped({write("v.txt", count + values)}), five_x, six_z);
}

TEST_CASE_FIXTURE(TableFixture, "a commented header that names other columns is not passed over") {
  for (const std::string header :
       {"#x y\n", "% X (m), Y (m)\n", "2\n# easting northing\n", "// lon lat\n", "# x vp\n", "# x topo\n"})
    refused(header + "100 0.9\n300 1.5\n", "columns", "`columns`");
  CHECK(points("#x(km) y(m)\n1 2\n", {.columns = {"x", "elevation"}}).x == Numbers{1000});
  CHECK(points("# north line\n1 2\n").z == Numbers{2});
  CHECK_FALSE(logged("warning"));
  CHECK(points("# x seabed\n1 2\n").z == Numbers{2});
  CHECK(logged("t.csv:1: taken for a title"));
}

TEST_CASE_FIXTURE(FileFixture, "pairs") {
  for (const char* table :
       {"Pairs of line 7\nReceiver;Shot;t\nR 1;0;1,5\n", "0,R 1\n", "shot_id\treceiver name\n0\tR 1"}) {
    const std::vector<PairRow> pairs = read_pairs(write("p.csv", table));
    REQUIRE(pairs.size() == 1);
    CHECK(pairs[0].shot == "0");
    CHECK(pairs[0].receiver == "R 1");
  }
  check_refused([&] { read_pairs(write("p.csv", "shot,receiver\n0,1\n1,\n")); }, "file",
                "p.csv:3: names no receiver");
}

TEST_CASE_FIXTURE(FileFixture, "rayinvr columns of either width may touch") {
  const std::string velocities = " 1 1200.00\n 0    5.00\n         0\n 1 1200.00\n 0    0.00\n\n";
  const std::string bottom = " 2 1200.00\n 0   40.00\n";
  for (const std::string& top : Names{
           " 1 -100.001000.00\n 1    0.50  -1.50\n         0     -1\n 1 1200.00\n 0    2.00\n         1\n",
           " 1 -100.0001000.0001200.000\r\n 0    0.500  -1.500   2.000\r\n          0       0       0\r\n"}) {
    const RayinvrModel model = read_rayinvr(write("v.in", top + velocities + bottom));
    REQUIRE(model.layers.size() == 1);
    CHECK(model.layers[0].top.x == Numbers{-100, 1000, 1200});
    CHECK(model.layers[0].top.values == Numbers{0.5, -1.5, 2});
    CHECK(model.layers[0].upper_velocity.values == Numbers{5});
    CHECK(model.layers[0].lower_velocity.values == Numbers{0});
    CHECK(model.bottom.values == Numbers{40});
    check_refused([&] { read_rayinvr(write("v.in", top + velocities)); }, "file",
                  "ends before the bottom of layer 1");
  }
  check_refused([&] { read_rayinvr(write("v.in", " 1 0.0 5.0\n 0 1.0\n")); }, "file", "v.in:2");
  check_refused([&] { read_rayinvr(write("v.in", " 1 5.0 0.0\n 0 1.0 2.0\n")); }, "file", "left to right");
}

TEST_CASE_FIXTURE(FileFixture, "rayinvr margins may be blank, and lines padded") {
  const std::string rest =
      " 1  100.00\n      5.00\n         0\n 1  100.00\n 0\n         0\n**  100.00\n     40.00\n";
  const std::string zeros = "   0.00   0.00   0.00   0.00   0.00   0.00   0.00   0.00";
  for (const std::string& top :
       Names{" 1    0.00 100.00\n      0.50   1.50\n", "      0.00 100.00\n      0.50   1.50\n",
             " 1    0.00 100.00" + zeros + "\n 0    0.50   1.50" + zeros + "\n",
             " 1    0.00 100.00" + zeros + " surface\n 0    0.50   1.50\n",
             " 1    0.00 100.00 100.00\n 0    0.50   1.50   1.50\n"}) {
    CAPTURE(top);
    const RayinvrModel model =
        read_rayinvr(write("v.in", std::string(top).append("         0      0\n").append(rest)));
    REQUIRE(model.layers.size() == 1);
    CHECK(model.layers[0].top.x == Numbers{0, 100});
    CHECK(model.layers[0].top.values == Numbers{0.5, 1.5});
    CHECK(model.layers[0].upper_velocity.values == Numbers{5});
    CHECK(model.layers[0].lower_velocity.values == Numbers{0});
    CHECK(model.bottom.values == Numbers{40});
  }
  check_refused([&] { read_rayinvr(write("v.in", " 1 0.0 5.0 0.0\n 0 1.0 1.0 2.0\n")); }, "file",
                "left to right");
}

TEST_CASE_FIXTURE(FileFixture, "1-D earths as TauP and ObsPy accept them") {
  const auto read = [&](const std::string& content, EarthFormat format) {
    return read_earth_table(write("m", content), format, with_log(PointRequest()).log);
  };
  for (const char* tvel : {"a\n1991 4 12\n0 6 3 2.7#top\n40 7 4 2.7//base\n",
                           "1 2 3 4\n99 8 4 3\n0 6 3 2.7\n40 7 4\n", "a # /*\nb\n0 6 3 NaN\n40 7 4 2.7\n",
                           "a\n0 6 3 2700\n40 7 4 2700\n", "a\nb\n0 6 3 2.7 inf 0 1\n40 7 4 0 9 9 1\n"}) {
    CAPTURE(tvel);
    const std::vector<EarthRow> rows = read(tvel, EarthFormat::tvel);
    REQUIRE(rows.size() == 2);
    CHECK(rows[0].vp == 6);
    CHECK(rows[1].depth == 40);
    CHECK((rows[0].density == 2.7 && rows[1].density == 2.7));
  }
  CHECK(logged("m:2: taken for one of the two titles"));
  CHECK(logged("m:4: has no density"));
  CHECK_FALSE(read("a\nb\n0 6 3 nan\n40 7 4 nan\n", EarthFormat::tvel)[0].density);

  const std::vector<EarthRow> rows =
      read("0 6 3\n9 6 3\nmantle\n9 7 3\nouter-core\ncmb\n9 8 0\n20 8 0\ninner-core\n", EarthFormat::nd);
  REQUIRE(rows.size() == 4);
  CHECK(rows[2].vp == 8);
  CHECK(rows[2].names == Names{"mantle", "outer-core", "cmb"});
  CHECK(logged("ends with the name 'inner-core'"));
}

TEST_CASE_FIXTURE(FileFixture, "1-D earths") {
  const std::string rows = "0 5.8 3.4 2.7\n20 5.8 3.4 2.7\n20 8 0 3.3\n6371 11 3.6 13\n";
  for (const char* titles :
       {"ak135 - P\nak135 - S\n", "# P\n\n", "P model with 3 layers to 6371 km, of 1995\nS\n", ""}) {
    const std::vector<EarthRow> read = read_earth_table(write("m.tvel", titles + rows), EarthFormat::tvel);
    REQUIRE(read.size() == 4);
    CHECK(read[2].vp == 8);
    CHECK(read[3].density == 13);
    CHECK_FALSE(read[3].qp);
  }
  const auto nd = [&](const char* content) {
    return read_earth_table(write("m.nd", content), EarthFormat::nd);
  };
  const std::vector<EarthRow> named = nd(
      "/* a\n1 2 3 */\n0 6 3 2 900 400\n30 6 3 2 900 400 # crust\nmantle\n30 8 4 3 190 80\n99 8 4 3 190 80");
  REQUIRE(named.size() == 4);
  CHECK(named[2].names == Names{"mantle"});
  CHECK(named[2].qs == 80);
  CHECK(named[2].line == 6);
  CHECK(nd("0 6 3\n\"\" outer  core\n9 6 0\n")[1].names == Names{"outer core"});
  check_refused([&] { nd("9 6 3\n0 6 3\n"); }, "file", "m.nd:2: depth 0");
  check_refused([&] { nd("0 6000 3000\n9 6000 3000\n"); }, "file", "km/s");
  check_refused([&] { nd("0 3 6\n9 3 6\n"); }, "file", "vs is 6");
  check_refused([&] { nd("0 6 3 2\n9 6\n"); }, "file", "m.nd:2");
  check_refused([&] { nd("0 6 3\n9 6 3\n/* deeper\n20 7 4\n"); }, "file", "m.nd:3: the comment");
}

}  // namespace
}  // namespace raytrace::formats
