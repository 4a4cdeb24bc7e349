# What every folder of tests shares.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

# Gives a program cmocka and unit.h. A setting for the whole folder would rebuild cure itself.
add_library(cure_unit INTERFACE)
target_include_directories(cure_unit INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(cure_unit INTERFACE PkgConfig::CMOCKA)

# cure_add_test(NAME SOURCES file... LIBRARIES target...) adds a cmocka program, which ctest runs
# from the folder of its sources.
function(cure_add_test name)
    cmake_parse_arguments(test "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${name} ${test_SOURCES})
    target_link_libraries(${name} PRIVATE cure_unit ${test_LIBRARIES})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# Each tests/*/fuzz_NAME.c is a libFuzzer program, fuzz_NAME. Without CURE_FUZZ it is compiled, so
# that it keeps up with the code, but not linked.
function(cure_add_fuzzers)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/*/fuzz_*.c)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        if(CURE_FUZZ)
            add_executable(${name} ${source})
            target_link_options(${name} PRIVATE -fsanitize=fuzzer)
        else()
            add_library(${name} OBJECT ${source})
        endif()
        target_link_libraries(${name} PRIVATE cure_command)
    endforeach()
endfunction()
