// While other processes are dumped, a program can miss its own fault even without cure, and is then
// no oracle. So programs that are tested side by side start together, and fault in turn.
#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

// The turn lasts until the process ends, which an alarm sees to if it hangs.
static void take_turn() {
    const char *path = getenv("CURE_TEST_TURN");
    if (path && flock(open(path, O_RDWR | O_CREAT, 0600), LOCK_EX) == 0) alarm(15);
}
