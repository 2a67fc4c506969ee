raytrace_test(survey SOURCES model_test.cpp refusal_test.cpp survey_test.cpp USES raytrace_survey)
