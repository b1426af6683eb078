# CPack script: adapts the staged files to Debian's policy, before they are packaged.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")

file(GLOB man_pages "${share}/man/man1/*.1")
if(man_pages)
  execute_process(COMMAND gzip -9 --no-name ${man_pages} COMMAND_ERROR_IS_FATAL ANY)
  # Debian's zsh does not search site-functions under /usr/share.
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
endif()

set(documents "${share}/doc/${CPACK_PACKAGE_NAME}")
execute_process(COMMAND gzip -9 --no-name INPUT_FILE "${documents}/CHANGELOG.md"
                OUTPUT_FILE "${documents}/changelog.gz" COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD "${documents}/changelog.gz" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
file(REMOVE "${documents}/CHANGELOG.md")
