cmake_minimum_required(VERSION 3.22)
project(npb-opencl VERSION 1.0.0 LANGUAGES CXX)

option(NPB_TESTS "Build the tests" OFF)
option(NPB_MPI "Support runs under an MPI launcher; this requires an MPI library" ON)
option(NPB_WERROR "Treat compiler warnings as errors" OFF)
option(NPB_PRECOMPILE_HEADERS "Precompile the headers of the libraries, for a build without unity" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # static libraries compile in parallel
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(NPB_WERROR)
  add_compile_options(-Werror)
endif()

add_compile_definitions(CL_HPP_ENABLE_EXCEPTIONS CL_TARGET_OPENCL_VERSION=120
  CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

# docs/installing.md lists the oldest versions with which the suite has been built.
find_package(OpenCL 1.2 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)
if(NPB_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
  if(NOT MPI_FOUND)
    message(FATAL_ERROR "No MPI library was found. Install one, or configure with -DNPB_MPI=OFF.")
  endif()
endif()

include(GNUInstallDirs)
include(cmake/Library.cmake)
include(cmake/Benchmark.cmake)
add_subdirectory(common)

# This list is the registry of benchmarks.
npb_add_benchmark(EP)
npb_add_benchmark(IS)
npb_add_benchmark(FT)
npb_add_benchmark(CG)
npb_add_benchmark(MG)
npb_add_benchmark(SP npb_cfd)
npb_add_benchmark(BT npb_cfd)
npb_add_benchmark(LU npb_cfd)
npb_add_benchmark(UA)
npb_add_benchmark(MZ npb_sp npb_bt npb_lu NAMES bt-mz lu-mz sp-mz)

add_subdirectory(tools)
include(cmake/Package.cmake)

if(NPB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
