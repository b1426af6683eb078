# CPack script: corrects the Installed-Size of a .deb, and compresses it. CPack counts each symbolic
# link, such as ft.B.x, at the size of the executable to which it points.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(tree "${CPACK_TOPLEVEL_DIRECTORY}/repacked")
execute_process(COMMAND dpkg-deb --raw-extract "${CPACK_PACKAGE_FILES}" "${tree}"
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND du --summarize --apparent-size --block-size=1K --exclude=DEBIAN "${tree}"
                OUTPUT_VARIABLE usage COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[0-9]+" kibibytes "${usage}")

file(READ "${tree}/DEBIAN/control" control)
string(REGEX REPLACE "Installed-Size: [0-9]+" "Installed-Size: ${kibibytes}" control "${control}")
file(WRITE "${tree}/DEBIAN/control" "${control}")
execute_process(COMMAND dpkg-deb --root-owner-group --build "${tree}" "${CPACK_PACKAGE_FILES}"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
