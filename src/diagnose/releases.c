#include "diagnose/releases.h"

#include <glib.h>

/* Each release, the driver that came with it, and the newest PTX that this driver compiles. */
/* clang-format off */
static const struct {
    int release, branch, ptx;
} releases[] = {
    { 9000, 384, 60}, { 9010, 390, 61}, { 9020, 396, 62},
    {10000, 410, 63}, {10010, 418, 64}, {10020, 440, 65},
    {11000, 450, 70}, {11010, 455, 71}, {11020, 460, 72}, {11030, 465, 73}, {11040, 470, 74},
    {11050, 495, 75}, {11060, 510, 76}, {11070, 515, 77}, {11080, 520, 78},
    {12000, 525, 80}, {12010, 530, 81}, {12020, 535, 82}, {12030, 545, 83}, {12040, 550, 84},
    {12050, 555, 85}, {12060, 560, 85}, {12070, 565, 86}, {12080, 570, 87}, {12090, 575, 88},
    {13000, 580, 90}, {13010, 590, 91}, {13020, 595, 92}, {13030, 610, 93}, {13040, 615, 94},
    {13050, 620, 95},
};
/* clang-format on */

const cure_architecture *architecture_find(int number) {
    return cure_architecture_find(number / 10, number % 10);
}

int release_driver_branch(int release) {
    for (size_t i = 0; i < G_N_ELEMENTS(releases); i++)
        if (releases[i].release == release)
            return releases[i].branch;
    return 0;
}

/* Branches are numbered in fives, and other numbers belong to the one below. */
bool release_branch_is_too_new(int branch) {
    return branch >= releases[G_N_ELEMENTS(releases) - 1].branch + 5;
}

int release_of_driver_branch(int branch) {
    int release = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(releases) && releases[i].branch <= branch; i++)
        release = releases[i].release;
    return release;
}

int release_of_ptx(int ptx_version) {
    for (size_t i = 0; i < G_N_ELEMENTS(releases); i++)
        if (releases[i].ptx >= ptx_version)
            return releases[i].release;
    /* The two have been numbered in step since CUDA 13.0 and PTX 9.0. */
    return (ptx_version / 10 + 4) * 1000 + ptx_version % 10 * 10;
}

/* Since CUDA 11, any driver of the same major release will do. */
int release_for_runtime(int runtime) {
    return runtime >= 11000 ? runtime / 1000 * 1000 : runtime;
}
