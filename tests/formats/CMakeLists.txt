raytrace_test(formats SOURCES grid_test.cpp labelled_test.cpp surface_test.cpp table_test.cpp traces_test.cpp
                              volume_test.cpp
              USES raytrace_formats)
