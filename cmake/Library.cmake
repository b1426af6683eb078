# npb_use_precompiled_header(TARGET) applies NPB_PRECOMPILE_HEADERS. The first target compiles the
# header, and the others reuse it.
function(npb_use_precompiled_header target)
  if(NOT NPB_PRECOMPILE_HEADERS)
    return()
  endif()
  get_property(first_target GLOBAL PROPERTY NPB_PRECOMPILED_HEADER_TARGET)
  if(first_target)
    target_precompile_headers(${target} REUSE_FROM ${first_target})
  else()
    target_include_directories(${target} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
    target_precompile_headers(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp")
    set_property(GLOBAL PROPERTY NPB_PRECOMPILED_HEADER_TARGET ${target})
  endif()
endfunction()

# npb_add_library(TARGET DIRECTORY [LIBRARY...]) makes a static library from DIRECTORY/*.cpp.
function(npb_add_library target directory)
  file(GLOB sources CONFIGURE_DEPENDS "${directory}/*.cpp")
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC ${ARGN})
  npb_use_precompiled_header(${target})
endfunction()
