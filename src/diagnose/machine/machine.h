/* What is wrong with CUDA on a machine. */
#ifndef CURE_DIAGNOSE_MACHINE_MACHINE_H
#define CURE_DIAGNOSE_MACHINE_MACHINE_H

#include <stdbool.h>

#include "diagnose/check.h"
#include "read/machine/machine.h"

/* If the driver starts, describes each GPU and warns of what may go wrong later. If not, adds one
 * error, for the first broken link. */
void diagnose_machine(report *findings, const struct machine *machine);

/* The parts of the above, each in the file of its name. */
void machine_chain(report *findings, const struct machine *machine);
void machine_gpus(report *findings, const struct machine *machine);
void machine_health(report *findings, const struct machine *machine);
void machine_settings(report *findings, const struct machine *machine);

/* Links of the chain that lie in other files. Each returns whether it has added an error. */
bool machine_blame_module(report *findings, const struct machine *machine);
bool machine_blame_node_access(report *findings, const struct machine *machine);
bool machine_blame_absent_nodes(report *findings, const struct machine *machine);
bool machine_blame_uvm(report *findings, const struct machine *machine);
bool machine_blame_library(report *findings, const struct machine *machine);
bool machine_blame_versions(report *findings, const struct machine *machine);
bool machine_blame_wsl(report *findings, const struct machine *machine);
bool machine_blame_visible_devices(report *findings, const struct machine *machine);
bool machine_blame_hardware(report *findings, const struct machine *machine);
bool machine_blame_child(report *findings, const struct machine *machine);
bool machine_blame_mps(report *findings, const struct machine *machine, CUresult status);

/* Reports GPUs that are in MIG mode and have no instance, if there are any: as an error if the
 * driver does not start, and otherwise as a warning. */
bool machine_check_mig(report *findings, const struct machine *machine);

/* Adds a machine error with, as its first evidence, what the driver answered. */
#define machine_error(findings, machine, ...)                                                      \
    machine_tell_status(check_machine(findings, SEVERITY_ERROR, __VA_ARGS__), machine)
struct check machine_tell_status(struct check check, const struct machine *machine);

/* Adds the error for a container that lacks the device node `absent`. */
void machine_report_bare_container(report *findings, const struct machine *machine,
                                   const char *absent);

/* Adds what the kernel log says of the hardware. */
void machine_tell_log(struct check check, const struct kernel_log *log);

#endif
