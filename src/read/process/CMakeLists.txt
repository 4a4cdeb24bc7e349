file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(cure_command PRIVATE ${sources})
