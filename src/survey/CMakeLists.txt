raytrace_library(survey SOURCES lattice.cpp scales.cpp stations.cpp survey.cpp USES raytrace_model)
