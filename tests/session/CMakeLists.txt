raytrace_test(session SOURCES search_budget_test.cpp session_test.cpp USES raytrace_session)
