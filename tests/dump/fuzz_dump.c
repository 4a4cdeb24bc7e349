/* Reads any bytes as a core dump, and prints what they show. */
#include "diagnose/job/process.h"
#include "finding/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(dump) facts = dump_read(bytes, NULL);
    g_autoptr(report) findings = report_new();
    process_evidence evidence = {.dump = facts};
    process_resolve(&evidence);
    diagnose_evidence(findings, &evidence);
    json_decref(report_to_json(findings));
    return 0;
}
