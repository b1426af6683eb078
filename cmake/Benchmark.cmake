# npb_add_benchmark(FT [LIBRARY...]) makes the library npb_ft from FT/*.cpp, which defines
# npb::ft::get_descriptor(), and the executable npb-ft around it. If the directory has several
# benchmarks, NAMES lists them: bt-mz is npb-bt-mz, around npb::bt_mz::get_descriptor().
function(npb_add_benchmark directory)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" NAMES)
  string(TOLOWER ${directory} name)
  npb_add_library(npb_${name} ${directory} npb_core ${arg_UNPARSED_ARGUMENTS})
  set_property(GLOBAL APPEND PROPERTY NPB_BENCHMARK_LIBRARIES npb_${name})
  if(NOT arg_NAMES)
    set(arg_NAMES ${name})
  endif()
  foreach(benchmark IN LISTS arg_NAMES)
    npb_add_benchmark_executable(${benchmark} npb_${name})
  endforeach()
endfunction()

function(npb_add_benchmark_executable name library)
  string(MAKE_C_IDENTIFIER ${name} namespace)
  configure_file(cmake/main.cpp.in generated/${name}_main.cpp @ONLY)
  add_executable(npb-${name} "${PROJECT_BINARY_DIR}/generated/${name}_main.cpp")
  target_link_libraries(npb-${name} PRIVATE ${library} npb_cli)
  install(TARGETS npb-${name})
  set_property(GLOBAL APPEND PROPERTY NPB_BENCHMARKS ${name})

  # NASA's names, such as ft.B.x, as links.
  set(links "${PROJECT_BINARY_DIR}/generated/links")
  file(MAKE_DIRECTORY "${links}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  file(RELATIVE_PATH installed "${CMAKE_INSTALL_FULL_LIBEXECDIR}/${PROJECT_NAME}"
       "${CMAKE_INSTALL_FULL_BINDIR}/npb-${name}")
  file(READ "config/classes/${name}.json" table)
  string(JSON count LENGTH "${table}" classes)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON class MEMBER "${table}" classes ${index})
    file(CREATE_LINK npb-${name} "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}.${class}.x" SYMBOLIC)
    file(CREATE_LINK "${installed}" "${links}/${name}.${class}.x" SYMBOLIC)
    install(FILES "${links}/${name}.${class}.x"
            DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/${PROJECT_NAME}")
  endforeach()
endfunction()
