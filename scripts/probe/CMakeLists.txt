# syncrules-probe looks for its parts in ../share/syncrules, in a build as in an installation.
set(parts syncrules-probe-experiments.txt syncrules-probe-manifests.bash
    syncrules-probe-conclusions.bash)
cmake_path(GET CMAKE_INSTALL_BINDIR PARENT_PATH parts_folder)
cmake_path(APPEND parts_folder share/syncrules)

configure_file(syncrules-probe ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/syncrules-probe COPYONLY)
foreach(part ${parts})
    configure_file(${part} ${PROJECT_BINARY_DIR}/share/syncrules/${part} COPYONLY)
endforeach()
install(PROGRAMS syncrules-probe TYPE BIN)
install(FILES ${parts} DESTINATION ${parts_folder})
