file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(cure_command PRIVATE ${sources})
target_link_libraries(cure_command PUBLIC PkgConfig::LIBDW PkgConfig::LIBELF PRIVATE Iberty)

foreach(evidence binary dump log machine process record)
    add_subdirectory(${evidence})
endforeach()
