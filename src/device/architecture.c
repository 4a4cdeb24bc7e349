/* The one table of architectures. */
#include <cure/device.h>

/* In order of compute capability. CUDA 13 renamed 10.1 to 11.0. */
/* clang-format off */
static const cure_architecture architectures[] = {
    /*                    cores  toolkits      drivers   Tegra */
    { 3, 0, "Kepler",     192,   4020, 10020,  295, 470, false},
    { 3, 2, "Kepler",     192,   6000, 10020,  331,   0, true},
    { 3, 5, "Kepler",     192,   5000, 11080,  302, 470, false},
    { 3, 7, "Kepler",     192,   6050, 11080,  340, 470, false},
    { 5, 0, "Maxwell",    128,   6000, 12090,  331, 580, false},
    { 5, 2, "Maxwell",    128,   6050, 12090,  340, 580, false},
    { 5, 3, "Maxwell",    128,   7000, 12090,  346,   0, true},
    { 6, 0, "Pascal",      64,   8000, 12090,  361, 580, false},
    { 6, 1, "Pascal",     128,   8000, 12090,  361, 580, false},
    { 6, 2, "Pascal",     128,   8000, 12090,  361,   0, true},
    { 7, 0, "Volta",       64,   9000, 12090,  384, 580, false},
    { 7, 2, "Volta",       64,   9010, 12090,  387,   0, true},
    { 7, 5, "Turing",      64,  10000,     0,  410,   0, false},
    { 8, 0, "Ampere",      64,  11000,     0,  450,   0, false},
    { 8, 6, "Ampere",     128,  11010,     0,  455,   0, false},
    { 8, 7, "Ampere",     128,  11040,     0,  470,   0, true},
    { 8, 8, "Ampere",     128,  13000,     0,  580,   0, true},
    { 8, 9, "Ada",        128,  11080,     0,  520,   0, false},
    { 9, 0, "Hopper",     128,  11080,     0,  520,   0, false},
    {10, 0, "Blackwell",  128,  12080,     0,  570,   0, false},
    {10, 1, "Blackwell",  128,  12080, 12090,  570,   0, true},
    {10, 3, "Blackwell",  128,  12090,     0,  575,   0, false},
    {10, 7, "Rubin",      128,  13040,     0,  615,   0, false},
    {11, 0, "Blackwell",  128,  13000,     0,  580,   0, true},
    {12, 0, "Blackwell",  128,  12080,     0,  570,   0, false},
    {12, 1, "Blackwell",  128,  12090,     0,  575,   0, false},
};
/* clang-format on */

enum { COUNT = sizeof architectures / sizeof *architectures };

const cure_architecture *cure_architecture_at(size_t index) {
    return index < COUNT ? &architectures[index] : NULL;
}

/* A new part derives from the one before it, so the nearest is the newest that is no newer. */
const cure_architecture *cure_architecture_nearest(int major, int minor) {
    const cure_architecture *entry = &architectures[COUNT - 1];
    while (entry > architectures &&
           (entry->major > major || (entry->major == major && entry->minor > minor)))
        entry--;
    return entry;
}

const cure_architecture *cure_architecture_find(int major, int minor) {
    const cure_architecture *entry = cure_architecture_nearest(major, minor);
    return entry->major == major && entry->minor == minor ? entry : NULL;
}
