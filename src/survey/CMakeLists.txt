raytrace_library(survey SOURCES lattice.cpp nodes.cpp picked_pairs.cpp residuals.cpp scales.cpp stations.cpp survey.cpp wavelet.cpp
                 USES raytrace_model)
