# The wheel: the command under the environment's own prefix, and every library that it needs
# beyond glibc. Those stay shared libraries, which the user may replace, as the LGPL asks.

set(bundled ${CURE_PRIVATE_DIR}/bundled)

# Unlike DT_RUNPATH, DT_RPATH also serves the libraries' own needs, so they are copied unchanged.
set_target_properties(cure_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../${bundled}"
                                          BUILD_WITH_INSTALL_RPATH ON)
target_link_options(cure_cli PRIVATE LINKER:--disable-new-dtags)

set(CURE_BUNDLE "" CACHE PATH "Libraries and licences to bundle in place of the system's")
if(CURE_BUNDLE)
    install(DIRECTORY ${CURE_BUNDLE}/lib/ DESTINATION ${bundled} USE_SOURCE_PERMISSIONS)
    install(DIRECTORY ${CURE_BUNDLE}/licenses/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled)
    return()
endif()

install(CODE "set(program [[$<TARGET_FILE:cure_cli>]])
              set(archives [[${IBERTY_LIBRARY}]])
              set(libraries [[${SKBUILD_DATA_DIR}/${bundled}]])
              set(licences [[${SKBUILD_METADATA_DIR}/licenses/bundled]])")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
