#include "read/log/rule.h"

#include <string.h>

#include <glib.h>

#include "read/log/family.h"

/* For a rule whose id names the cause. */
#define PROVES(name) .id = (name), .cause = (name)

/* "36.00 MiB", "1900,00 MiB", "2.5G", "8,000,000 bytes" */
#define SIZE(name) "(?<" name ">\\d[\\d.,]* ?(?:[KMGTPE]i?B?|[Bb]ytes|B))"

/* "12.4", "535.104.05" */
#define VERSION(name) "(?<" name ">\\d+(?:\\.\\d+)+)"

/* Starts a pattern, to keep out the lines of platforms that print the same words. */
#define NOT_FOREIGN "^(?!.*(?:HIP|ROCm|XPU|NPU|TPU|MPS backend|Vulkan|Metal))"

const struct log_rule rules[] = {
#include "read/log/rules/memory.def"

#include "read/log/rules/kernels.def"

#include "read/log/rules/frameworks.def"

#include "read/log/rules/tensors.def"

#include "read/log/rules/packages.def"

#include "read/log/rules/engines.def"

#include "read/log/rules/building.def"

#include "read/log/rules/source.def"

#include "read/log/rules/libraries.def"

#include "read/log/rules/machine.def"

#include "read/log/rules/module.def"

#include "read/log/rules/tools.def"

#include "read/log/rules/nccl.def"
    {0},
};

const struct log_rule rule_of_unlisted_xid = {
    .id = "unlisted-xid",
    .summary = "the driver logged an Xid that is not in the catalog: {detail}",
    .fixes = {"look the number up in NVIDIA's Xid catalog, and run nvidia-bug-report.sh before the "
              "next reboot"},
};

bool rule_explains(const struct log_rule *rule, const char *name) {
    for (const char *p = name ? rule->explains : NULL; p && *p; p += strspn(p, " ")) {
        size_t size = strcspn(p, " ");
        if (size == strlen(name) && memcmp(p, name, size) == 0)
            return true;
        p += size;
    }
    return false;
}

bool rule_explains_status(const struct log_rule *rule, const cure_status *status) {
    const cure_status *twin = cure_status_twin(status, family_of(status->library));
    return rule_explains(rule, status->name) || (twin && rule_explains(rule, twin->name));
}

const cure_status *rule_status(const struct log_rule *rule) {
    g_autofree char *first =
        rule->explains ? g_strndup(rule->explains, strcspn(rule->explains, " ")) : NULL;
    return first ? cure_status_find_name(first) : NULL;
}
