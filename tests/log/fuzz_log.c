#include <stdint.h>

#include "diagnose/log/log.h"
#include "diagnose/log/query.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(report) findings = report_new();
    g_autoptr(log_facts) facts = log_read(-1, data, size, NULL);
    if (facts) {
        diagnose_log(findings, facts, CURE_LIBRARY_UNKNOWN);
        diagnose_log(findings, facts, CURE_DRIVER);
    }

    /* Looking up is slow beside reading, and what is typed is short. */
    if (size > 0 && data[0] == '?') {
        g_autofree char *words = g_strndup((const char *)data + 1, size - 1);
        diagnose_query(findings, words, CURE_LIBRARY_UNKNOWN);
    }
    return 0;
}
