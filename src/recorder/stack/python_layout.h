/* Offsets in CPython's structures on 64-bit machines, which no release of one version changes. */
#ifndef CURE_RECORDER_STACK_PYTHON_LAYOUT_H
#define CURE_RECORDER_STACK_PYTHON_LAYOUT_H

#include <stdbool.h>

struct python_layout {
    int minor;
    bool is_free_threaded;
    struct {
        int type, length, bytes;
    } object;
    struct {
        int state, kind_bit, ascii_size, compact_size;
    } string;
    struct {
        int frame;
        int in_c_frame; /* up to 3.12, `frame` leads to a _PyCFrame, which holds it; or -1 */
    } thread;
    struct {
        int code, previous, instruction, owner, copy;
    } frame;
    struct {
        int file, name, first_line, lines, instructions, version, copies;
    } code;
};

/* clang-format off */
#define WITH_GIL false, {8, 16, 32}
#define WITHOUT_GIL true, {24, 32, 48}
static const struct python_layout python_layouts[] = {
    {10, WITH_GIL,    {32, 2, 48, 72}, {24, -1}, {32, 24, 96},       {104, 112, 40, 120}},
    {11, WITH_GIL,    {32, 2, 48, 72}, {56, 8},  {32, 48, 56, 69},   {112, 120, 72, 136, 184}},
    {12, WITH_GIL,    {32, 2, 40, 56}, {56, 0},  {0, 8, 56, 70},     {112, 120, 68, 136, 192, 92}},
    {13, WITH_GIL,    {32, 2, 40, 56}, {72, -1}, {0, 8, 56, 70},     {112, 120, 68, 136, 200, 92}},
    {14, WITH_GIL,    {32, 2, 40, 56}, {72, -1}, {0, 8, 56, 74},     {112, 120, 68, 136, 208, 92}},
    {15, WITH_GIL,    {32, 2, 40, 56}, {72, -1}, {0, 8, 56, 74},     {112, 120, 68, 136, 208, 92}},
    {13, WITHOUT_GIL, {48, 2, 56, 72}, {72, -1}, {0, 8, 56, 70},     {128, 136, 84, 152, 216, 108}},
    {14, WITHOUT_GIL, {48, 8, 56, 72}, {72, -1}, {0, 8, 56, 78, 72}, {128, 136, 84, 152, 232, 108, 224}},
    {15, WITHOUT_GIL, {48, 8, 56, 72}, {72, -1}, {0, 8, 56, 78, 72}, {128, 136, 84, 152, 232, 108, 224}},
};
/* clang-format on */

enum {
    STATE_WIDTH = 7, /* these three are counted from `kind_bit` */
    STATE_COMPACT = 1 << 3,
    STATE_ASCII = 1 << 4,
    OWNED_BY_INTERPRETER = 3, /* this owner and later ones have frames that run no code */
    REFERENCE_TAGS = 3,       /* 3.14 and later may set these in a frame's pointer to its code */
    COPIES_START = 8,
};

#endif
