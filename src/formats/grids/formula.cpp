#include <muParser.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "base/text.hpp"
#include "formats/grids/grid_file.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

[[noreturn]] void refuse_formula(const std::string& formula, std::string_view fault) {
  throw KeyError("formula", fmt::format("in '{}': {}", text::excerpt(formula, long_excerpt), fault));
}

/// With Python's ** for ^, and on one line.
std::string in_parser_spelling(std::string formula) {
  for (std::size_t i = 0; i < formula.size(); ++i) {
    if (formula.compare(i, 2, "**") == 0) formula.replace(i, 2, "^ ");
    if (formula[i] == '\n' || formula[i] == '\t') formula[i] = ' ';
  }
  return formula;
}

/// muparser would take "z = 500 ? a : b" for an assignment.
bool assigns(std::string_view formula) {
  for (std::size_t i = 0; i < formula.size(); ++i) {
    if (formula[i] != '=' && formula[i] != '<' && formula[i] != '>' && formula[i] != '!') continue;
    if (formula.substr(i + 1, 1) == "=") {
      ++i;
    } else if (formula[i] == '=') {
      return true;
    }
  }
  return false;
}

/// muparser would take "100 < z < 200" for "(100 < z) < 200", which always holds.
bool chains_comparisons(std::string_view formula) {
  std::vector<int> comparisons = {0};  // in the operand so far, at each depth of brackets
  for (std::size_t i = 0; i < formula.size(); ++i) {
    const char c = formula[i];
    const std::string_view pair = formula.substr(i, 2);
    if (c == '(') comparisons.push_back(0);
    if (c == ')' && comparisons.size() > 1) comparisons.pop_back();
    if (c == '?' || c == ':' || c == ',' || pair == "&&" || pair == "||") comparisons.back() = 0;
    if ((c == '<' || c == '>' || pair == "==" || pair == "!=") && ++comparisons.back() > 1) return true;
  }
  return false;
}

std::string explain(const mu::ParserError& error, std::string_view directions) {
  if (error.GetCode() != mu::ecUNASSIGNABLE_TOKEN) return text::excerpt(error.GetMsg(), long_excerpt);
  const std::string token(text::trim(error.GetToken()));
  if (token == "y") return "'y' is unknown in a 2-D model; add model.y, as in y: [0, 3000], to make it 3-D";
  return fmt::format(
      "'{}' is unknown; use {}, pi, + - * / ^, a ? b : c, and functions such as exp, sqrt, sin and min",
      text::excerpt(token), text::joined(directions, ", "));
}

/// A parsed formula with its variables, so each thread needs its own.
class Formula {
 public:
  Formula(const std::string& formula, std::string_view directions) {
    for (std::size_t i = 0; i < directions.size(); ++i) parser_.DefineVar({directions[i]}, &at[i]);
    parser_.DefineConst("pi", std::numbers::pi);
    parser_.DefineFun(
        "log", +[](double value) { return std::log(value); });  // base 10 in some versions
    parser_.SetExpr(in_parser_spelling(formula));
    parser_.Eval();
    if (parser_.GetNumResults() != 1)
      refuse_formula(formula, "a comma splits it in two; write decimals with a point");
  }
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;

  double value() const { return parser_.Eval(); }

  std::array<double, 3> at{};  ///< in the order of the directions

 private:
  mu::Parser parser_;
};

/// Columns are counted with y fastest.
void sample_columns(Formula& formula, model::Grid& grid, std::int64_t begin, std::int64_t end,
                    const StopRequest& stop) {
  const std::int64_t across = std::max<std::int64_t>(grid.y.count, 1);
  double& fastest = formula.at[grid.is_volume() ? 2 : 1];
  std::visit(
      [&](auto& nodes) {
        for (std::int64_t column = begin; column < end; ++column) {
          stop.throw_if_made();
          formula.at = {grid.x.at(column / across), grid.y.at(column % across)};
          const std::int64_t first = grid.index(column / across, column % across, 0);
          for (std::int64_t iz = 0; iz < grid.z.count; ++iz) {
            fastest = grid.z.at(iz);
            nodes[first + iz] = formula.value();
          }
        }
      },
      grid.values);
}

}  // namespace

model::Grid sample_formula(const std::string& formula, std::string_view directions,
                           const std::vector<model::Axis>& axes, const Context& context) {
  if (assigns(formula)) refuse_formula(formula, "give only the right-hand side, and compare with ==");
  if (chains_comparisons(formula)) {
    refuse_formula(formula,
                   "one comparison follows another; join them with && or ||, as in 100 < z && z < 200");
  }
  try {
    const Formula parsed(formula, directions);  // a fault in it is found before any allocation
    model::Grid grid(axes.front(), axes.size() == 3 ? axes[1] : model::Axis(), axes.back(), false);
    constexpr std::int64_t least_nodes = 1 << 15;  // of a thread, to outweigh its start and its parsing
    parallel_for(context.threads, grid.nodes() / grid.z.count, 1 + least_nodes / grid.z.count,
                 [&](std::int64_t begin, std::int64_t end) {
                   Formula own(formula, directions);
                   sample_columns(own, grid, begin, end, context.stop);
                 });
    return grid;
  } catch (const mu::ParserError& error) {
    refuse_formula(formula, explain(error, directions));
  } catch (const KeyError&) {
    throw;
  } catch (const InputError& too_large) {
    throw KeyError("spacing", too_large.what());
  }
}

}  // namespace raytrace::formats
