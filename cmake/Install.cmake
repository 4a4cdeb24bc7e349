# What `cmake --install` puts under a prefix. No installed file holds the prefix, so it can move.

set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Folder of libcure, under the prefix")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# pip unpacks this folder of a wheel into the environment's prefix.
if(SKBUILD)
    install(CODE "set(CMAKE_INSTALL_PREFIX [[${SKBUILD_DATA_DIR}]])" COMPONENT command)
endif()

# The components: `command` is all that bin/cure needs, and `libraries` is for programmers.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)

# Installs cmake/NAME.pc.in, which finds the prefix from its own place.
function(install_pkg_config name)
    set(folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
    list(TRANSFORM CURE_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_libraries)
    list(JOIN system_libraries " " system_libraries)
    configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${folder})
endfunction()

install(TARGETS cure cure_static EXPORT cure INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cure TYPE INCLUDE)
install_pkg_config(cure)

if(TARGET cure_cudart)
    install(TARGETS cure_cudart cure_cudart_static EXPORT cure
            LIBRARY DESTINATION ${CURE_PRIVATE_DIR} COMPONENT command NAMELINK_COMPONENT libraries
            ARCHIVE DESTINATION ${CURE_PRIVATE_DIR}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(TARGETS cure_cudart12
            LIBRARY DESTINATION ${CURE_PRIVATE_DIR} COMPONENT command NAMELINK_SKIP)
    install_pkg_config(cure-cudart)
endif()

write_basic_package_version_file(cure-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT cure NAMESPACE cure:: FILE cure-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cure)
install(FILES ${PROJECT_BINARY_DIR}/cure-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cure)
install(FILES LICENSE TYPE DOC RENAME copyright)

if(CURE_BUILD_COMMAND)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
    # Always bin/, from where the command finds CURE_PRIVATE_DIR.
    install(TARGETS cure_cli DESTINATION bin)
    install(TARGETS cure_recorder DESTINATION ${CURE_PRIVATE_DIR})
    install(FILES src/recorder/sitecustomize.py DESTINATION ${CURE_PRIVATE_DIR}/python)
    install(FILES packaging/cure.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES packaging/completion.bash RENAME cure
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    set(CURE_ZSH_DIR ${CMAKE_INSTALL_DATADIR}/zsh/site-functions
        CACHE STRING "Folder of the completion for zsh")
    install(FILES packaging/completion.zsh RENAME _cure DESTINATION ${CURE_ZSH_DIR})

    if(SKBUILD)
        include(packaging/wheel/Wheel.cmake)
    else()
        include(packaging/deb/Deb.cmake)
    endif()
endif()
