#pragma once

#include "result/layout.hpp"
#include "survey/inversion.hpp"

/// The parts of a result that only an inversion has.
namespace raytrace::result {

/// /jacobian, a sparse matrix with a row for each arrival and a column for each unknown.
void add_jacobian(Layout& layout, const survey::Inversion& inversion);

/// /inversion. The report must outlive the layout.
void add_report(Layout& layout, const survey::Inversion& inversion, const survey::InversionReport& report);

}  // namespace raytrace::result
