add_executable(bench-launches launches.c)
target_link_libraries(bench-launches PRIVATE cure_static)
