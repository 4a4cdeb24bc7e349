#include "finding/argument.h"

#include <inttypes.h>

char *argument_to_text(const struct argument *argument, const struct argument *member) {
    int64_t index = argument->index.value;
    if (member && member->name)
        return g_strdup_printf("member `%s` of argument %" PRId64, member->name, index);
    if (member)
        return g_strdup_printf("the pointer at byte %" PRId64 " of argument %" PRId64,
                               member->index.value, index);
    return argument->name ? g_strdup_printf("argument %" PRId64 " (`%s`)", index, argument->name)
                          : g_strdup_printf("argument %" PRId64, index);
}
