# The static program; what is installed beside the program and the library; and the .deb.

# Modules are named by their files, since their targets would bring the shared libraries along.
get_property(modules GLOBAL PROPERTY SYNCRULES_MODULES)
get_property(wrapped GLOBAL PROPERTY SYNCRULES_WRAPPED)
list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
list(TRANSFORM wrapped REPLACE "PkgConfig::" "")
foreach(library ${wrapped})
    list(APPEND archives ${${library}_STATIC_LDFLAGS})
endforeach()
add_executable(syncrules_static EXCLUDE_FROM_ALL no_network.c $<TARGET_OBJECTS:main_object>)
add_dependencies(syncrules_static ${modules})
target_link_options(syncrules_static PRIVATE -static -s "LINKER:-Map=${PROJECT_BINARY_DIR}/static.map")
target_link_libraries(syncrules_static PRIVATE -Wl,--start-group ${archives} -Wl,--end-group)

# Installs, as FOLDER/NAME, what the program prints when it is run with ARGN.
function(install_printed name folder)
    add_custom_command(OUTPUT ${name} DEPENDS syncrules_cli
        COMMAND syncrules_cli ${ARGN} > ${name}.tmp
        COMMAND ${CMAKE_COMMAND} -E rename ${name}.tmp ${name})
    string(MAKE_C_IDENTIFIER printed_${name} target)
    add_custom_target(${target} ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${name})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

# Debian's zsh looks for packages' completions in a folder of its own.
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
else()
    set(zsh_folder site-functions)
endif()
if(NOT CMAKE_CROSSCOMPILING AND NOT SYNCRULES_SANITIZE)
    install_printed(syncrules.1 ${CMAKE_INSTALL_MANDIR}/man1 help --format man)
    install_printed(syncrules ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
    install_printed(_syncrules ${CMAKE_INSTALL_DATADIR}/zsh/${zsh_folder} completion zsh)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The syncrules authors")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Splits the etcd-sync baseline into per-product ConfigMaps, proves that what is
replicated stays the same, and compiles rules to a snapshot for libsyncrules.")
include(CPack)
