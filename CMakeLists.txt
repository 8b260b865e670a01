cmake_minimum_required(VERSION 3.20)
project(ovid VERSION 0.1.0 LANGUAGES C)

option(OVID_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(OVID_TESTS "Build the tests, which need Criterion" OFF)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
add_compile_definitions(_GNU_SOURCE OVID_VERSION="${PROJECT_VERSION}")
# A fused multiply-add rounds differently, and so would change verdicts between machines.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Werror
                    -ffp-contract=off -fno-math-errno -fno-plt)
if(OVID_SANITIZE)
    add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
elseif(NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libffi json-c libpcre2-8)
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

file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER CORE_SOURCES EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(core OBJECT ${CORE_SOURCES})
target_include_directories(core PUBLIC src ${PROJECT_BINARY_DIR}/embedded)
target_link_libraries(core PUBLIC PkgConfig::LIBRARIES ${CSV} ${UNISTRING} m)

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
add_executable(ovid ${CLI_SOURCES})
target_link_libraries(ovid PRIVATE core)

if(OVID_TESTS)
    pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
    file(GLOB_RECURSE UNIT_SOURCES CONFIGURE_DEPENDS tests/*_test.c)
    add_executable(unit ${UNIT_SOURCES})
    target_link_libraries(unit PRIVATE core PkgConfig::CRITERION)
endif()
