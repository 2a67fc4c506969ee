raytrace_library(survey SOURCES lattice.cpp nodes.cpp residuals.cpp scales.cpp stations.cpp survey.cpp wavelet.cpp
                 USES raytrace_model)
