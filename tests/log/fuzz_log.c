#include <stdint.h>

#include "diagnose/log/log.h"
#include "diagnose/log/query.h"
#include "read/log/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(report) findings = report_new();
    g_autoptr(log_facts) facts = log_read_text(data, size);
    diagnose_logs(findings, &facts, 1, CURE_LIBRARY_UNKNOWN);
    diagnose_logs(findings, &facts, 1, CURE_DRIVER);

    /* Looking up is slow beside reading, and what is typed is short. */
    if (size > 0 && data[0] == '?') {
        g_autofree char *words = g_strndup((const char *)data + 1, size - 1);
        diagnose_query(findings, words, CURE_LIBRARY_UNKNOWN);
    }
    return 0;
}
