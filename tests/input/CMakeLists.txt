raytrace_test(input SOURCES array_test.cpp files_test.cpp model_test.cpp refusal_test.cpp survey_test.cpp
  survey_3d_test.cpp USES raytrace_input)
