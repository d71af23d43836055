# The three things that a folder's CMakeLists.txt does: be a library, embed files, hold tests.

# Makes the .c files of this folder the library NAME. USES lists the folders that it may include;
# WRAPS lists the outside libraries, whose types stay inside it.
function(syncrules_module name)
    cmake_parse_arguments(arg "" "" "USES;WRAPS" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
    add_library(${name} STATIC ${sources})
    target_compile_definitions(${name} PUBLIC _GNU_SOURCE)
    target_include_directories(${name} PUBLIC ${parent} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_WRAPS})
    set_property(GLOBAL APPEND PROPERTY SYNCRULES_MODULES ${name})
    set_property(GLOBAL APPEND PROPERTY SYNCRULES_WRAPPED ${arg_WRAPS})
endfunction()

# Embeds files of this folder in TARGET. "embedded.h" then declares each as a NUL-terminated
# array named after it: sql/schema.sql becomes embedded_schema_sql.
function(syncrules_embed target)
    set(script ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake)
    set(declarations "#pragma once\n")
    foreach(file ${ARGN})
        cmake_path(ABSOLUTE_PATH file)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER embedded_${name} symbol)
        string(APPEND declarations "extern const char ${symbol}[];\n")
        add_custom_command(OUTPUT ${symbol}.c DEPENDS ${file} ${script} VERBATIM
            COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DSYMBOL=${symbol} -P ${script})
        target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    endforeach()
    file(CONFIGURE OUTPUT embedded.h CONTENT "${declarations}")
endfunction()

# Makes each test_*.c of this folder a cmocka program, linked with ARGN.
function(syncrules_tests)
    file(GLOB sources CONFIGURE_DEPENDS test_*.c)
    foreach(source ${sources})
        cmake_path(GET source STEM name)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
    endforeach()
endfunction()
