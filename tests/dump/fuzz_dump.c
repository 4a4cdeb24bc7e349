/* Reads any bytes as a core dump, and prints what they show. */
#include "diagnose/process.h"
#include "report/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(dump) facts = dump_read(bytes, NULL);
    g_autoptr(report) findings = report_new();
    diagnose_evidence(findings, &(process_evidence){.dump = facts});
    json_decref(report_to_json(findings));
    return 0;
}
