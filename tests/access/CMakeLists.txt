add_executable(access-tool tool.c follow.c show_code.c show_dump.c)
target_link_libraries(access-tool PRIVATE cure_command)
target_include_directories(access-tool PRIVATE ..)
