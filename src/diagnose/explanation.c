#include "diagnose/explanation.h"

#include <inttypes.h>

void explanation_apply(report *findings, struct finding *finding, struct explanation explanation) {
    if (explanation.summary)
        finding->summary =
            finding->name ? report_string(findings, "%s (%s, %" PRId64 ")", explanation.summary,
                                          finding->name, finding->value.value)
                          : explanation.summary;
    if (explanation.cause)
        finding->cause = explanation.cause;
    if (explanation.fix)
        report_append(findings, &finding->fixes, explanation.fix);
}
