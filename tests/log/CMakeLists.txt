cure_add_test(test_log_stream SOURCES test_stream.c LIBRARIES cure_command)
cure_add_test(test_log_rules SOURCES test_rules.c LIBRARIES cure_command)

add_executable(explain_each explain_each.c)
target_link_libraries(explain_each PRIVATE cure_command)
