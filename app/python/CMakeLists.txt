find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python module needs Python 3.10 or later with its headers. On Debian or Ubuntu, run\n"
                      "    sudo apt-get install python3-dev")
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS errors.cpp labels.cpp module.cpp results.cpp trees.cpp)
target_link_libraries(_core PRIVATE raytrace_session raytrace_environment)
# Another extension in the process may hold other versions of the same symbols, such as CUDA's runtime.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# The build tree's python/ is a folder for PYTHONPATH: the extension among links to the sources.
set(package ${PROJECT_BINARY_DIR}/python/raytrace)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/raytrace raytrace/*.py raytrace/*.pyi)
foreach(name IN LISTS sources ITEMS plotting py.typed)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/raytrace/${name} ${package}/${name} SYMBOLIC)
endforeach()
