# The tests read lines and frames, whatever the type of the build.
add_compile_options(-g -fno-optimize-sibling-calls)
link_libraries(${CURE_SYSTEM_LIBRARIES})

add_library(recorder_stand_in SHARED stand_in.c stand_in_fault.c stand_in_memory.c)
target_link_options(recorder_stand_in PRIVATE LINKER:-Bsymbolic)
set_target_properties(recorder_stand_in PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/recorder)
add_library(cudadebugger MODULE debugger.c)
add_library(recorder-profiler MODULE debugger.c)
add_library(recorder-quota MODULE quota.c)
set_target_properties(cudadebugger PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/recorder)
add_library(recorder-old-version MODULE old_version.c)
target_compile_options(recorder-old-version PRIVATE -O2 -foptimize-sibling-calls)
target_link_libraries(recorder-old-version PRIVATE recorder_stand_in)
target_link_options(recorder-old-version PRIVATE LINKER:--no-as-needed)
set_target_properties(recorder-old-version PROPERTIES SKIP_BUILD_RPATH ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_executable(recorder-scenes scenes.c)
target_link_libraries(recorder-scenes PRIVATE recorder_stand_in)
set_target_properties(recorder-scenes PROPERTIES ENABLE_EXPORTS ON)
add_executable(guard-scenes guard_scenes.c)
target_link_libraries(guard-scenes PRIVATE recorder_stand_in cublas-stand-in)
add_library(nccl SHARED stand_in_nccl.c)
target_link_libraries(nccl PRIVATE recorder_stand_in)
add_executable(rank-steps rank_steps.c)
target_link_libraries(rank-steps PRIVATE recorder_stand_in nccl)
add_library(recorder-plugin MODULE plugin.c)
target_link_libraries(recorder-plugin PRIVATE recorder_stand_in)
add_library(c10 SHARED stand_in_c10.c)
set_target_properties(c10 PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/recorder)
add_library(recorder-framework MODULE framework.c)
target_link_libraries(recorder-framework PRIVATE c10)
add_library(cublas-stand-in SHARED stand_in_cublas.c)
target_link_libraries(cublas-stand-in PRIVATE recorder_stand_in)
add_executable(recorder-opener opener.c)

cure_add_test(test_recorder_map SOURCES test_map.c ${PROJECT_SOURCE_DIR}/src/recorder/core/map.c)
