#include "run/rule.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    struct fail_rule rule;
    if (fail_rule_parse(text, &rule, &error))
        g_assert_true(rule.function && rule.first >= 1 && rule.last >= rule.first && rule.status);
    else
        g_assert_nonnull(error);
    return 0;
}
