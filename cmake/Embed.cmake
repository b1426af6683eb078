# Script: writes OUTPUT, which contains the kernels, configuration and HTML page under ROOT, and the version.
# It runs at every build, and touches OUTPUT only when the contents change.
file(GLOB paths RELATIVE "${ROOT}" "${ROOT}/config/*/*.json" "${ROOT}/*/kernels/*"
     "${ROOT}/common/*/kernels/*" "${ROOT}/common/report/page/*")
list(FILTER paths INCLUDE REGEX "\\.(json|cl|clh|h|html|css|js)$")
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()

execute_process(COMMAND git --git-dir=.git describe --always --dirty --exclude=*
                WORKING_DIRECTORY "${ROOT}" OUTPUT_VARIABLE commit
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(commit)
  string(APPEND VERSION "+${commit}")
endif()

string(TIMESTAMP compile_date "%d %b %Y" UTC)

configure_file("${ROOT}/cmake/embedded.cpp.in" "${OUTPUT}" @ONLY)
