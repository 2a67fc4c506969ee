raytrace_test(session SOURCES session_test.cpp USES raytrace_session)
