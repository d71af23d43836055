# libsyncrules. This folder needs only libc, and builds as a project of its own if copied out.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.20)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type")
    project(syncrules LANGUAGES C)
    include(GNUInstallDirs)
endif()

# The library has its own version, since a new SOVERSION makes every program link again.
set(library_version 1.0.0)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(runtime_objects OBJECT ${sources})
target_compile_definitions(runtime_objects PRIVATE _GNU_SOURCE)
set_target_properties(runtime_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(runtime STATIC $<TARGET_OBJECTS:runtime_objects>)
target_include_directories(runtime INTERFACE ..)
add_library(runtime_shared SHARED $<TARGET_OBJECTS:runtime_objects>)
set_target_properties(runtime_shared PROPERTIES VERSION ${library_version} SOVERSION 1)
set_target_properties(runtime runtime_shared PROPERTIES OUTPUT_NAME syncrules)
set_property(GLOBAL APPEND PROPERTY SYNCRULES_MODULES runtime)

# Paths in syncrules.pc are relative to the file, so --prefix and DESTDIR both leave it right.
file(RELATIVE_PATH pc_to_include
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(syncrules.pc.in syncrules.pc @ONLY)

install(TARGETS runtime runtime_shared)
install(FILES syncrules.h TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/syncrules.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
