find_package(GTest REQUIRED)
find_package(valijson REQUIRED)
include(GoogleTest)

# Optimizing the tests would double their build time, and their reference computations are small.
add_compile_options(-O0)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(npb_test_support STATIC ${sources})
target_link_libraries(npb_test_support PUBLIC npb_registry npb_cli GTest::gtest PRIVATE valijson)
target_compile_definitions(npb_test_support PUBLIC
  NPB_SOURCE_DIR="${PROJECT_SOURCE_DIR}" NPB_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_library(npb_mock_nvml MODULE mocks/nvml.cpp)
add_dependencies(npb_test_support npb_mock_nvml)
target_compile_definitions(npb_test_support PUBLIC NPB_MOCK_NVML="$<TARGET_FILE:npb_mock_nvml>")

get_property(executables GLOBAL PROPERTY NPB_BENCHMARKS)
list(TRANSFORM executables PREPEND npb-)

# Each tier is an executable and a ctest label. A test whose name starts with "Slow", in its suite or
# its own part, also has the label "slow", and runs only with scripts/test.sh --full.
set(slow_filter "Slow*:*.Slow*")
foreach(tier unit kernel integration system)
  file(GLOB sources CONFIGURE_DEPENDS ${tier}/*.cpp)
  add_executable(npb_${tier}_tests ${sources})
  set_target_properties(npb_${tier}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(npb_${tier}_tests PRIVATE npb_test_support)
  add_dependencies(npb_${tier}_tests npb ${executables})
  gtest_discover_tests(npb_${tier}_tests TEST_FILTER "-${slow_filter}" NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600 LABELS ${tier})
  gtest_discover_tests(npb_${tier}_tests TEST_FILTER "${slow_filter}" NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600 LABELS ${tier}-slow)
endforeach()

# The threads of the parts synchronize only in the transport, which needs no OpenCL driver.
add_executable(npb_thread_sanitizer_tests sanitizer/thread_transport_test.cpp
  ../common/comm/communicator.cpp ../common/comm/thread_transport.cpp)
set_target_properties(npb_thread_sanitizer_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(npb_thread_sanitizer_tests PRIVATE -fsanitize=thread)
target_link_options(npb_thread_sanitizer_tests PRIVATE -fsanitize=thread)
target_link_libraries(npb_thread_sanitizer_tests PRIVATE npb_support GTest::gtest_main)
add_test(NAME ThreadTransport.UnderThreadSanitizer COMMAND npb_thread_sanitizer_tests)
set_tests_properties(ThreadTransport.UnderThreadSanitizer PROPERTIES TIMEOUT 600 LABELS unit)
