#include "recorder/intervene/inject.h"

#include <stdio.h>
#include <string.h>

static struct rule {
    char function[64];
    unsigned long long first, last;
    int status;
    _Atomic uint64_t calls;
} rules[LAYOUT_MAX_RULES];
static size_t rule_count;

bool inject_armed;

void inject_start(const char *text) {
    int length;
    for (rule_count = 0; text && rule_count < LAYOUT_MAX_RULES; rule_count++, text += length) {
        struct rule *rule = &rules[rule_count];
        if (sscanf(text, "%63s %llu %llu %d%n", rule->function, &rule->first, &rule->last,
                   &rule->status, &length) != 4)
            break;
        rule->calls = 0;
    }
    inject_armed = rule_count > 0;
}

__attribute__((noinline)) void inject_failure(struct call *call) {
    for (struct rule *rule = rules; rule < rules + rule_count; rule++) {
        if (strcmp(rule->function, driver_functions[call->function].name) != 0)
            continue;
        uint64_t number = ++rule->calls;
        if (!call->injected && number >= rule->first && number <= rule->last) {
            call_replace(call, rule->status);
            call->injected = true;
        }
    }
}
