/* Stands in for the debugger that the driver loads for a dump, and for a profiler's library. */
__attribute__((visibility("default"))) int InitializeInjection(void);

int InitializeInjection(void) {
    return 1;
}
