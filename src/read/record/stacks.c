/* From the recorder's tree of frames to a list. */
#include "read/record/store.h"

static void append_frame(record *self, GArray *frames, const struct layout_frame *raw,
                         bool waiting) {
    const struct layout *file = self->mapped->file;
    if (raw->flags & FRAME_PYTHON) {
        struct record_frame frame = {.function = snapshot_string(file, raw->python.function),
                                     .file = snapshot_string(file, raw->python.file),
                                     .line = raw->python.line,
                                     .python = true,
                                     .waiting = waiting};
        if (frame.line > 0) /* others are the interpreter's own shims */
            g_array_append_val(frames, frame);
    } else if (raw->native.module != 0 && raw->native.module < layout_used(&file->header.modules)) {
        const struct layout_module *module = &file->modules[raw->native.module];
        symbols_resolve(self->mapped->symbols, snapshot_string(file, module->path),
                        snapshot_string(file, module->build_id), raw->key - module->bias, frames);
    }
}

static void append_branch(record *self, GArray *frames, uint32_t outermost, uint32_t hidden,
                          bool waiting) {
    const struct layout *file = self->mapped->file;
    uint32_t branch[LAYOUT_MAX_DEPTH];
    size_t depth = 0;
    for (uint32_t i = outermost, bound = layout_used(&file->header.frames);
         i != 0 && i < bound && depth < LAYOUT_MAX_DEPTH; bound = i, i = file->frames[i].inner)
        branch[depth++] = i;
    while (depth-- > 0)
        if (!(file->frames[branch[depth]].flags & hidden))
            append_frame(self, frames, &file->frames[branch[depth]], waiting);
}

GArray *mapped_resolve(record *self, struct layout_stack stack) {
    GArray *frames = g_array_new(false, true, sizeof(struct record_frame));
    const struct layout_sample *sample = &self->mapped->file->header.sample;
    if (stack.native == MAPPED_SAMPLE.native) {
        for (uint32_t i = 0; i < MIN(sample->count, LAYOUT_MAX_SAMPLED); i++)
            if (!(sample->frames[i].flags & FRAME_HIDDEN))
                append_frame(self, frames, &sample->frames[i], false);
        return frames;
    }
    if (!self->process.is_brief || !(stack.python || stack.waiting))
        append_branch(self, frames, stack.native,
                      FRAME_HIDDEN | (stack.python ? FRAME_INTERPRETER : 0), false);
    append_branch(self, frames, stack.python, FRAME_HIDDEN, false);
    append_branch(self, frames, stack.waiting, FRAME_HIDDEN, true);
    return frames;
}
