# The tests read lines and frames, whatever the type of the build.
add_compile_options(-g -fno-optimize-sibling-calls)
link_libraries(${CURE_SYSTEM_LIBRARIES})

add_library(watch_stand_in SHARED stand_in.c stand_in_fault.c)
target_link_options(watch_stand_in PRIVATE LINKER:-Bsymbolic)
set_target_properties(watch_stand_in PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/watch)
add_library(cudadebugger MODULE debugger.c)
add_library(watch-profiler MODULE debugger.c)
add_library(watch-quota MODULE quota.c)
set_target_properties(cudadebugger PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/watch)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_executable(watch-scenes scenes.c)
target_link_libraries(watch-scenes PRIVATE watch_stand_in)
set_target_properties(watch-scenes PROPERTIES ENABLE_EXPORTS ON)
add_library(watch-plugin MODULE plugin.c)
target_link_libraries(watch-plugin PRIVATE watch_stand_in)
add_executable(watch-opener opener.c)

cure_add_test(test_watch_map SOURCES test_map.c ${PROJECT_SOURCE_DIR}/src/watch/map.c)
