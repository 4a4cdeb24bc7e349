/* The driver judges each module alone, and only when one of its kernels is first used. So a module
 * that does not load is harmless if it is never used, and libraries count on that: beside their
 * general modules, built for every GPU that they support, they hold specialised ones for a few.
 * A module is taken to be specialised if it has nothing but `a` and `f` targets, or is built for
 * fewer GPUs than a module that does load. */
#include "diagnose/binary/fit.h"

#include "diagnose/releases.h"

static bool is_tegra(int architecture) {
    const cure_architecture *entry = architecture_find(architecture);
    return entry && entry->tegra;
}

/* CUDA 13 renamed sm_101 to sm_110. */
static int present_name(int architecture) {
    return architecture == 101 ? 110 : architecture;
}

bool image_suits(const struct image *image, int architecture) {
    int built = present_name(image->architecture);
    int gpu = present_name(architecture);
    if (image->kind == IMAGE_LTO)
        return false;
    if (built == gpu || image->suffix == 'a')
        return built == gpu;
    if (image->kind == IMAGE_PTX && !image->suffix)
        return image->architecture <= architecture;
    return built / 10 == gpu / 10 && built < gpu && !is_tegra(built) && !is_tegra(gpu);
}

/* Machine code comes before PTX, and then the nearest. The driver does not fall back on older PTX
 * when the nearest is too new for it. */
static const struct image *choose_image(const struct module *module, struct target target) {
    const struct image *best = NULL;
    for (size_t i = 0; i < module->image_count; i++) {
        const struct image *image = &module->images[i];
        if (image_suits(image, target.architecture) &&
            (image->kind == IMAGE_PTX || !target.ptx_only) &&
            (!best || image->kind < best->kind ||
             (image->kind == best->kind && image->architecture > best->architecture)))
            best = image;
    }
    return best;
}

int image_release(const struct image *image) {
    return image->kind == IMAGE_PTX ? release_of_ptx(image->ptx_version) : image->cuda_major * 1000;
}

static int least_driver(const struct image *image) {
    return MAX(image->zstd ? FIRST_DRIVER_WITH_ZSTD : 0, image_release(image));
}

struct choice {
    enum fit fit;
    const struct image *image;
};

static enum fit fit_of(const struct image *image, struct target target) {
    bool ptx = image->kind == IMAGE_PTX;
    if (ptx && target.no_compiling)
        return FIT_COMPILING_FORBIDDEN;
    if (ptx && target.no_compiler)
        return FIT_NO_COMPILER;
    if (target.driver && target.driver < image_release(image))
        return ptx ? FIT_PTX_TOO_NEW : FIT_MACHINE_CODE_TOO_NEW;
    if (target.driver && target.driver < least_driver(image))
        return FIT_COMPRESSION_TOO_NEW;
    return ptx ? FIT_COMPILED_PTX : FIT_MACHINE_CODE;
}

static struct choice choose(const struct module *module, struct target target) {
    const struct image *image = choose_image(module, target);
    return (struct choice){image ? fit_of(image, target) : FIT_NO_CODE, image};
}

/* Counts the GPUs that a module has plain targets for. */
static size_t breadth(const struct module *module) {
    size_t count = 0;
    for (size_t i = 0; i < module->image_count; i++) {
        const struct image *image = &module->images[i];
        bool counts = image->kind != IMAGE_LTO && !image->suffix;
        for (size_t j = 0; counts && j < i; j++)
            counts = module->images[j].architecture != image->architecture ||
                     module->images[j].kind == IMAGE_LTO || module->images[j].suffix;
        count += counts;
    }
    return count;
}

/* Code for link-time optimisation is for the linker, not the driver. */
static bool is_for_driver(const struct module *module) {
    return module->with_kernels > 0 &&
           (module_has(module, IMAGE_MACHINE_CODE) || module_has(module, IMAGE_PTX));
}

struct fitting {
    const struct gpu_code *code;
    struct target target;
    struct choice relinked; /* the worst of the relocatable modules */
    bool any_linked;
};

/* -rdc leaves a linked module of machine code only, and beside it the relocatable modules that it
 * was made of. On another GPU, the driver compiles and links those afresh. */
static void look_at_linking(struct fitting *fitting) {
    for (size_t i = 0; i < fitting->code->modules->len; i++) {
        const struct module *module = fitting->code->modules->pdata[i];
        if (!is_for_driver(module))
            continue;
        struct choice choice = choose(module, fitting->target);
        if (!module->images[0].relocatable)
            fitting->any_linked |= !module_has(module, IMAGE_PTX);
        else if (choice.fit > fitting->relinked.fit)
            fitting->relinked = choice;
    }
}

/* Returns FIT_NO_KERNELS for a module that is not judged by itself. */
static struct choice judge_module(const struct fitting *fitting, const struct module *module) {
    if (!is_for_driver(module) || (module->images[0].relocatable && fitting->any_linked))
        return (struct choice){FIT_NO_KERNELS, NULL};
    struct choice choice = choose(module, fitting->target);
    bool relinks = fitting->relinked.fit > FIT_MACHINE_CODE && !module_has(module, IMAGE_PTX);
    return choice.fit == FIT_NO_CODE && relinks ? fitting->relinked : choice;
}

static bool loads(enum fit fit) {
    return fit == FIT_MACHINE_CODE || fit == FIT_COMPILED_PTX;
}

struct tally {
    size_t count;
    const struct module *module; /* the worst, and of those the commonest */
    struct choice choice;
};

static void count_in(struct tally *tally, const struct module *module, struct choice choice) {
    tally->count += module->with_kernels;
    if (!tally->module || choice.fit > tally->choice.fit ||
        (choice.fit == tally->choice.fit && module->with_kernels > tally->module->with_kernels)) {
        tally->module = module;
        tally->choice = choice;
    }
}

struct module_counts {
    struct tally loading, general, compiled; /* of the modules that load */
    struct tally failing, stray;             /* of those that do not; strays are not specialised */
    int least_driver;
};

static size_t widest_that_loads(const struct fitting *fitting) {
    size_t widest = 0;
    for (size_t i = 0; i < fitting->code->modules->len; i++) {
        const struct module *module = fitting->code->modules->pdata[i];
        if (loads(judge_module(fitting, module).fit))
            widest = MAX(widest, breadth(module));
    }
    return widest;
}

static struct module_counts take_counts(const struct fitting *fitting, bool library) {
    struct module_counts counts = {0};
    size_t widest = widest_that_loads(fitting);
    for (size_t i = 0; i < fitting->code->modules->len; i++) {
        const struct module *module = fitting->code->modules->pdata[i];
        struct choice choice = judge_module(fitting, module);
        if (choice.fit == FIT_NO_KERNELS)
            continue;

        size_t gpus = breadth(module);
        count_in(loads(choice.fit) ? &counts.loading : &counts.failing, module, choice);
        if (!loads(choice.fit) && gpus > 0 && gpus >= widest)
            count_in(&counts.stray, module, choice);
        if (loads(choice.fit) && (gpus == widest || !library)) {
            count_in(&counts.general, module, choice);
            counts.least_driver = MAX(counts.least_driver, least_driver(choice.image));
        }
        if (choice.fit == FIT_COMPILED_PTX)
            count_in(&counts.compiled, module, choice);
    }
    return counts;
}

struct code_fit fit_judge(const struct gpu_code *code, struct target target, bool library) {
    struct fitting fitting = {.code = code, .target = target};
    look_at_linking(&fitting);
    struct module_counts counts = take_counts(&fitting, library);

    size_t loading = counts.loading.count;
    size_t strays = counts.stray.count;
    bool fails = loading == 0 || strays >= (library ? loading : 1);
    bool doubtful = strays > 0 || counts.failing.count > (library ? loading : 0);
    const struct tally *telling = &counts.general;
    if (fails || doubtful)
        telling = strays > 0 ? &counts.stray : &counts.failing;
    return (struct code_fit){
        .fit = telling->choice.fit,
        .module = telling->module,
        .image = telling->choice.image,
        .affected = fails || doubtful ? counts.failing.count : counts.compiled.count,
        .total = loading + counts.failing.count,
        .partial = !fails && doubtful,
        .least_driver = counts.least_driver,
    };
}
