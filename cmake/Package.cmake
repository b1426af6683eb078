install(PROGRAMS scripts/sweep.sh TYPE BIN RENAME npb-sweep)
install(FILES config/report.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/${PROJECT_NAME}")
install(FILES config/reframe/npb_opencl.py
        DESTINATION "${CMAKE_INSTALL_DATADIR}/${PROJECT_NAME}/reframe")
install(FILES cmake/copyright README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The npb-opencl maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "NAS Parallel Benchmarks in OpenCL, for GPUs and CPUs")
set(CPACK_PACKAGE_DESCRIPTION
    "An independent implementation of NASA's benchmarks, with tools to sweep,\ncompare and report their timings.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_COMPRESSION_TYPE none)  # Repack.cmake compresses the package
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake")
set(CPACK_POST_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Repack.cmake")
include(CPack)
