# The cure command. All but its options are a library, so that tests and fuzzers can link it too.

add_library(cure_command STATIC)
foreach(part base finding read diagnose print export explain doctor run)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${part}/*.c)
    target_sources(cure_command PRIVATE ${sources})
endforeach()
target_link_libraries(cure_command PRIVATE Iberty PUBLIC cure_static PkgConfig::GLIB
    PkgConfig::JANSSON PkgConfig::LIBARCHIVE PkgConfig::LIBDW PkgConfig::LIBELF PkgConfig::LZ4
    PkgConfig::ZSTD)
target_compile_definitions(cure_command PUBLIC CURE_PRIVATE_LIBDIR="../${CURE_PRIVATE_DIR}"
                                               ${CURE_GLIB_API})

file(GLOB sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(cure_cli ${sources})
set_target_properties(cure_cli PROPERTIES OUTPUT_NAME cure)
target_link_libraries(cure_cli PRIVATE cure_command)
