cmake_minimum_required(VERSION 3.20)
project(syncrules VERSION 2.0.0 LANGUAGES C
        DESCRIPTION "Split, prove and compile etcd-sync replication rules")

option(SYNCRULES_WERROR "Treat warnings as errors" OFF)
option(SYNCRULES_TESTS "Build the tests (needs cmocka)" ON)
set(SYNCRULES_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
# A broken invariant must stop a proof in a release too. The library has no assert.
foreach(type RELEASE RELWITHDEBINFO MINSIZEREL)
    string(REPLACE -DNDEBUG "" CMAKE_C_FLAGS_${type} "${CMAKE_C_FLAGS_${type}}")
endforeach()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
                    -Wno-missing-field-initializers)
if(SYNCRULES_WERROR)
    add_compile_options(-Werror)
endif()
if(SYNCRULES_SANITIZE)
    add_compile_options(-fsanitize=${SYNCRULES_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SYNCRULES_SANITIZE})
    add_compile_definitions(SYNCRULES_SANITIZED)
endif()

include(GNUInstallDirs)
include(scripts/cmake/modules.cmake)

find_package(Threads REQUIRED)
link_libraries(Threads::Threads)
find_package(PkgConfig REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)

# In dependency order: a folder uses only those before it.
set(folders
    compiler/runtime compiler/base compiler/json compiler/pattern compiler/automata compiler/rules
    compiler/etcd compiler/kube compiler/input compiler/git compiler/events compiler/folders
    compiler/reference compiler/snapshot
    compiler/prove compiler/lint compiler/evaluate compiler/audit
    migrator/phrase migrator/template migrator/helm migrator/render migrator/chart
    migrator/history migrator/migration migrator/stage migrator/owners migrator/load
    migrator/publish migrator/emit migrator/pages migrator/plan migrator/ship migrator/rollout
    migrator/sites migrator/cli migrator/commands migrator/program)
if(SYNCRULES_TESTS)
    pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
    enable_testing()
    list(APPEND folders compiler/tests migrator/tests)
endif()
list(APPEND folders scripts/bench scripts/fuzz scripts/probe scripts/package)
foreach(folder ${folders})
    add_subdirectory(${folder})
endforeach()
