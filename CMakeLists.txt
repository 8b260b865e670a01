cmake_minimum_required(VERSION 3.20)
project(ovid VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Tests a program by how its output must change when its input does")

option(OVID_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(OVID_TESTS "Build the tests, which need Criterion" OFF)
option(OVID_STATIC "Link libffi, json-c and PCRE2 into the program, which then starts sooner" ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
add_compile_definitions(_GNU_SOURCE OVID_VERSION="${PROJECT_VERSION}")
# A fused multiply-add rounds differently, and so would change verdicts between machines.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Werror
                    -ffp-contract=off -fno-math-errno -fno-plt)
# For the program too: else it would hold copies of libc's variables, such as `optind`, and a library
# under test would read the stale originals.
add_compile_options(-fPIC)
if(OVID_SANITIZE)
    add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
elseif(NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED libffi json-c libpcre2-8)
# libcurl is loaded on use, as it takes longer to load than a whole `ovid check`.
pkg_check_modules(HEADERS_ONLY REQUIRED libcurl)
find_library(CSV csv REQUIRED)
find_library(UNISTRING unistring REQUIRED)

# Files that ship inside the binary: `#include "subject/adapter.py.inc"` gives one's bytes.
file(GLOB_RECURSE EMBEDDED CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*.py src/*.mr)
foreach(name ${EMBEDDED})
    file(READ src/${name} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "${bytes}" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${name})
endforeach()

# Compiled once, for both the program and the library.
file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER CORE_SOURCES EXCLUDE REGEX "/src/(api|cli)/[^/]*$")
add_library(core OBJECT ${CORE_SOURCES})
target_include_directories(core PUBLIC src include ${PROJECT_BINARY_DIR}/embedded)
target_include_directories(core SYSTEM PUBLIC ${LIBRARIES_INCLUDE_DIRS} ${HEADERS_ONLY_INCLUDE_DIRS})
target_link_libraries(core PUBLIC ${CSV} ${UNISTRING} m)

# stb's JPEG writer shifts the bits that it has written out of the top of an int.
set_source_files_properties(src/value/image_file.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift-base)

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
add_executable(ovid ${CLI_SOURCES})
target_link_libraries(ovid PRIVATE core)
# Each shared library slows every start and every fork. Those under the LGPL stay shared all the
# same, so that a user can replace them.
if(OVID_STATIC)
    target_link_libraries(ovid PRIVATE -Wl,-Bstatic ${LIBRARIES_LDFLAGS} -Wl,-Bdynamic)
else()
    target_link_libraries(ovid PRIVATE ${LIBRARIES_LINK_LIBRARIES})
endif()

file(GLOB API_SOURCES CONFIGURE_DEPENDS src/api/*.c)
add_library(library SHARED ${API_SOURCES})
set_target_properties(library PROPERTIES OUTPUT_NAME ovid VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(library PRIVATE core ${LIBRARIES_LINK_LIBRARIES})
target_link_options(library PRIVATE -Wl,-Bsymbolic-functions)
# The file says why.
set_source_files_properties(src/api/host.c PROPERTIES COMPILE_OPTIONS
    "-fno-lto;-fno-exceptions;-fno-unwind-tables;-fno-asynchronous-unwind-tables")

include(packaging/install.cmake)

if(OVID_TESTS)
    pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
    file(GLOB_RECURSE UNIT_SOURCES CONFIGURE_DEPENDS tests/*_test.c)
    add_executable(unit ${UNIT_SOURCES})
    target_link_libraries(unit PRIVATE core ${LIBRARIES_LINK_LIBRARIES} PkgConfig::CRITERION)
endif()
