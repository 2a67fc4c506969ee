#include <fmt/core.h>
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

std::string explain(const mu::ParserError& error) {
  if (error.GetCode() != mu::ecUNASSIGNABLE_TOKEN) return text::excerpt(error.GetMsg(), long_excerpt);
  return fmt::format(
      "'{}' is unknown; use x, z, pi, + - * / ^, a ? b : c, and functions such as exp, sqrt, sin and min",
      text::excerpt(text::trim(error.GetToken())));
}

}  // namespace

model::Grid sample_formula(const std::string& formula, const model::Axis& x, const model::Axis& z,
                           const StopRequest& stop) {
  if (assigns(formula)) refuse_formula(formula, "give only the right-hand side, and compare with ==");
  if (chains_comparisons(formula)) {
    refuse_formula(formula,
                   "one comparison follows another; join them with && or ||, as in 100 < z && z < 200");
  }
  try {
    double here_x = x.origin;
    double here_z = z.origin;
    mu::Parser parser;
    parser.DefineVar("x", &here_x);
    parser.DefineVar("z", &here_z);
    parser.DefineConst("pi", std::numbers::pi);
    parser.DefineFun(
        "log", +[](double value) { return std::log(value); });  // base 10 in some versions
    parser.SetExpr(in_parser_spelling(formula));
    parser.Eval();
    if (parser.GetNumResults() != 1)
      refuse_formula(formula, "a comma splits it in two; write decimals with a point");

    model::Grid grid(x, z, false);
    std::visit(
        [&](auto& nodes) {
          for (std::int64_t ix = 0; ix < x.count; ++ix) {
            stop.throw_if_made();
            here_x = x.at(ix);
            for (std::int64_t iz = 0; iz < z.count; ++iz) {
              here_z = z.at(iz);
              nodes[grid.index(ix, iz)] = parser.Eval();
            }
          }
        },
        grid.values);
    return grid;
  } catch (const mu::ParserError& error) {
    refuse_formula(formula, explain(error));
  } catch (const KeyError&) {
    throw;
  } catch (const InputError& too_large) {
    throw KeyError("spacing", too_large.what());
  }
}

}  // namespace raytrace::formats
