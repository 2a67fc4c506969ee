raytrace_test(products SOURCES test_coefficients.cpp test_eikonal.cpp test_seismogram.cpp
  USES raytrace_products raytrace_survey)
