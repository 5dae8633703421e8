# What `cmake --install` copies, and the Debian package that `cpack` makes of it.
file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*/*.yaml)
add_custom_command(OUTPUT pteflow.1.gz
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/man-page $<TARGET_FILE:pteflow> ${PROJECT_VERSION} pteflow.1.gz
  DEPENDS pteflow ${CMAKE_CURRENT_LIST_DIR}/man-page ${rule_files}
  VERBATIM)
add_custom_target(man-page ALL DEPENDS pteflow.1.gz)

install(TARGETS pteflow)
install(TARGETS pteflow-parse pteflow-trace DESTINATION ${worker_dir})
install(DIRECTORY rules/ DESTINATION ${rules_dir})
install(DIRECTORY cocci/ DESTINATION ${cocci_dir})
install(FILES ${PROJECT_BINARY_DIR}/pteflow.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.sh RENAME pteflow
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs ci TYPE DOC USE_SOURCE_PERMISSIONS)

# The package needs what scripts/setup.sh installs.
function(packages variable)
  list(JOIN ARGN "[*]} \${" lists)
  execute_process(COMMAND bash -c "source scripts/setup.sh && echo \${${lists}[*]}"
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY
                  OUTPUT_VARIABLE names OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE " " ", " names "${names}")
  set(${variable} ${names} PARENT_SCOPE)
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/setup.sh)
packages(CPACK_DEBIAN_PACKAGE_DEPENDS KBUILD_PACKAGES ENGINE_PACKAGES)
packages(CPACK_DEBIAN_PACKAGE_SUGGESTS CROSS_PACKAGES)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pteflow maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "static analyzer for page-table flags in Linux trees")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "For each place that writes a page-table entry, pteflow works out
which bits the entry can have, and on which machines.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
