cmake_minimum_required(VERSION 3.18)
project(cure VERSION 0.1.0 DESCRIPTION "CUDA Runtime, Explained" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
include(CMakeDependentOption)
cmake_dependent_option(CURE_BUILD_COMMAND "Build the cure command and its recorder" ${top_level}
                       "NOT WIN32" OFF)
cmake_dependent_option(CURE_BUILD_TESTS "Build the tests, examples and benchmarks" ${top_level}
                       "CURE_BUILD_COMMAND OR WIN32" OFF)
option(CURE_INSTALL "Add the rules that install and package cure" ${top_level})
option(CURE_WERROR "Treat compiler warnings as errors" OFF)
option(CURE_FUZZ "Build the libFuzzer programs (needs clang)" OFF)
set(CURE_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(top_level)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
    endif()
endif()

# The recorder and the open runtime lie here, in the build tree and under the prefix alike. That is
# off the system's search path, so that no program gets our libcudart without asking for it.
set(CURE_PRIVATE_DIR lib/cure CACHE STRING "Folder of the recorder and the open runtime")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                    -Wundef -Wvla -Wno-missing-field-initializers
                    $<$<BOOL:${CURE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE CURE_VERSION="${PROJECT_VERSION}")
include_directories(include src)
if(MINGW)
    add_link_options(-static-libgcc) # or thread-local variables would need a DLL of the compiler's
endif()
include(cmake/Sanitize.cmake)

include(cmake/Library.cmake)
foreach(part status driver device check loader)
    add_subdirectory(src/${part})
endforeach()

if(NOT WIN32)
    add_subdirectory(src/runtime)
    cure_publish(cure_cudart cudart)
    cure_publish(cure_cudart_static cudart_static)
endif()

if(CURE_BUILD_COMMAND)
    include(cmake/Dependencies.cmake)

    add_subdirectory(src/recorder)
    include(cmake/Command.cmake)
endif()

if(CURE_BUILD_TESTS)
    enable_testing()
    include(cmake/Testing.cmake)
    foreach(part tests/status tests/device tests/check tests/loader examples)
        add_subdirectory(${part})
    endforeach()
    # Tests are built without the command only for Windows, which has no open runtime either.
    if(CURE_BUILD_COMMAND)
        foreach(part tests/runtime tests/log tests/doctor tests/recorder tests/record
                     tests/access bench/runtime bench/recorder)
            add_subdirectory(${part})
        endforeach()
        cure_add_fuzzers()
    endif()
endif()

if(CURE_INSTALL)
    include(cmake/Install.cmake)
endif()
