/* Which test of pytest is running, so that a launch can be tied to it however late it fails. */
#ifndef CURE_RECORDER_TRACK_TEST_H
#define CURE_RECORDER_TRACK_TEST_H

#define TEST_VARIABLE "PYTEST_CURRENT_TEST"

/* Takes that variable's new value, or NULL. The lock must not be held. */
void test_note(const char *name);

#endif
