# The three things that a folder's CMakeLists.txt does: be a library, embed files, hold tests.

# Makes the .c files of this folder the library NAME. USES lists the folders that it may include;
# WRAPS lists the outside libraries, whose types stay inside it.
function(syncrules_module name)
    cmake_parse_arguments(arg "" "" "USES;WRAPS" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
    list(FILTER sources EXCLUDE REGEX "(^|/)tests/")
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

# Finds the tests of the parent folder and all below it. A test_*.c is a cmocka program, linked with
# ARGN; a *.sh is a script, which finds the program on PATH.
function(syncrules_tests)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${parent}/test_*.c)
    list(FILTER sources INCLUDE REGEX "/tests/test_[^/]*$")
    foreach(source ${sources})
        cmake_path(GET source STEM name)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
    endforeach()
    file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${parent} ${parent}/*.sh)
    foreach(script ${scripts})
        add_test(NAME ${script} COMMAND sh -c "PATH=\"$0:$PATH\" exec \"$1\""
            ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${parent}/${script})
        set_tests_properties(${script} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
endfunction()
