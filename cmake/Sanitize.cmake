# Instruments everything that is built, as CURE_SANITIZE and CURE_FUZZ ask.

if(CURE_FUZZ)
    if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
        message(FATAL_ERROR "CURE_FUZZ needs libFuzzer: configure with -DCMAKE_C_COMPILER=clang")
    endif()
    if(NOT CURE_SANITIZE)
        set(CURE_SANITIZE address,undefined)
    endif()
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(CURE_SANITIZE)
    # Their reports need only line tables, and full debug information takes a third of the build.
    # -Og saves a fifth of the rest over -O1.
    add_compile_options(-fsanitize=${CURE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -Og -g1 -UNDEBUG)
    add_link_options(-fsanitize=${CURE_SANITIZE})
endif()
