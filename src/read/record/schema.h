/* How the facts of a record lie in JSON. */
#ifndef CURE_READ_RECORD_SCHEMA_H
#define CURE_READ_RECORD_SCHEMA_H

#include "base/json.h"

extern const struct shape schema_record, schema_frame, schema_launch;

#endif
