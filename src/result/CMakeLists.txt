raytrace_library(result
  SOURCES assembler.cpp attributes.cpp layout.cpp memory_sink.cpp older_versions.cpp record.cpp residuals.cpp schema.cpp
          schema_inversion.cpp schema_model.cpp schema_residuals.cpp schema_setting.cpp schema_sizes.cpp
  USES raytrace_survey)
