# The libraries that the command needs. libcure and the open runtime need none.

find_package(PkgConfig)

set(missing "")
macro(require name module)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(${name} IMPORTED_TARGET ${module})
    endif()
    if(NOT ${name}_FOUND)
        list(APPEND missing ${module})
    endif()
endmacro()

require(GLIB glib-2.0>=2.68)
set(CURE_GLIB_API GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
                  GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68)
require(LIBARCHIVE libarchive)
require(JANSSON jansson)
require(LIBDW libdw>=0.186) # reads NVIDIA's marks of inlining
require(LIBELF libelf)
require(LZ4 liblz4)
require(ZSTD libzstd)

# The demangler. It has no pkg-config file, and only Debian gives its headers a folder.
find_path(IBERTY_HEADERS demangle.h PATH_SUFFIXES libiberty)
find_library(IBERTY_LIBRARY iberty)
add_library(Iberty UNKNOWN IMPORTED)
set_target_properties(Iberty PROPERTIES IMPORTED_LOCATION ${IBERTY_LIBRARY}
                                        INTERFACE_INCLUDE_DIRECTORIES ${IBERTY_HEADERS})
if(NOT IBERTY_HEADERS OR NOT IBERTY_LIBRARY)
    list(APPEND missing libiberty)
endif()

if(missing)
    list(JOIN missing ", " missing)
    message(FATAL_ERROR
        "The cure command needs pkg-config and the development files of: ${missing}.\n"
        "  Debian, Ubuntu:  apt install pkg-config libglib2.0-dev libjansson-dev libdw-dev "
        "liblz4-dev libzstd-dev libiberty-dev libarchive-dev\n"
        "  Fedora, RHEL:    dnf install pkgconf glib2-devel jansson-devel elfutils-devel "
        "lz4-devel libzstd-devel binutils-devel libarchive-devel\n"
        "The libraries alone need none of these: configure with -DCURE_BUILD_COMMAND=OFF.")
endif()
