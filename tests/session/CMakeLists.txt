raytrace_test(session SOURCES jacobian_test.cpp search_budget_test.cpp session_test.cpp USES raytrace_session)
