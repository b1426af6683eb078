# npb_add_layer(NAME [LIBRARY...]) makes the library npb_NAME from NAME/*.cpp.
function(npb_add_layer name)
  npb_add_library(npb_${name} ${name} ${ARGN})
endfunction()

set(embedded "${PROJECT_BINARY_DIR}/generated/embedded.cpp")
add_custom_target(npb_embed
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${embedded}"
          "-DVERSION=${PROJECT_VERSION}"
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  BYPRODUCTS "${embedded}" VERBATIM)

# fmt is header-only, so that an executable needs only the ICD loader on the machine it is copied to.
npb_add_layer(support fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_sources(npb_support PRIVATE "${embedded}")
set_source_files_properties("${embedded}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(npb_support npb_embed)
target_include_directories(npb_support PUBLIC "${PROJECT_SOURCE_DIR}")

npb_add_layer(clu npb_support OpenCL::OpenCL)

npb_add_layer(comm npb_clu Threads::Threads)
target_compile_definitions(npb_comm PRIVATE NPB_MPI=$<BOOL:${NPB_MPI}>)
if(NPB_MPI)
  target_link_libraries(npb_comm PRIVATE MPI::MPI_CXX)
endif()

npb_add_layer(telemetry npb_support Threads::Threads ${CMAKE_DL_LIBS})
npb_add_layer(core npb_comm npb_telemetry)
npb_add_layer(report npb_core)
npb_add_layer(cli npb_report CLI11::CLI11)
npb_add_layer(sweep npb_cli)
npb_add_layer(cfd npb_core)
