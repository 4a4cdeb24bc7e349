#include "recorder/intervene/guard/share.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "recorder/core/process.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/guard/pages.h"
#include "recorder/track/memory.h"
#include "recorder/track/stream.h"

#define MAGIC "cure guard"

struct guard_handle {
    char magic[sizeof MAGIC];
    char socket[8]; /* its abstract name, as the system chose it */
    uint32_t socket_size, pages;
    uint64_t offer, offset, size;
};

_Static_assert(sizeof(struct guard_handle) <= sizeof(CUipcMemHandle), "it takes a handle's place");

struct offer {
    uint64_t id;
    uint64_t allocation; /* its number, or 0 once it is freed */
    unsigned long long memory;
    bool awaits_opening;
    struct offer *next;
};

/* A message that holds one descriptor. */
struct parcel {
    char byte;
    struct iovec content;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
};

PER_PROCESS static struct {
    pthread_mutex_t lock; /* comes after a heap's */
    struct offer *offers;
    uint64_t count;
    int socket;
    struct guard_handle handle; /* with its magic and socket, once the thread runs */
} server;

static struct msghdr *wrap(struct parcel *parcel) {
    *parcel = (struct parcel){.content = {&parcel->byte, 1}};
    parcel->message = (struct msghdr){.msg_iov = &parcel->content,
                                      .msg_iovlen = 1,
                                      .msg_control = parcel->control,
                                      .msg_controllen = sizeof parcel->control};
    return &parcel->message;
}

static void drop_ended_offers(void) {
    for (struct offer **link = &server.offers, *offer; (offer = *link);) {
        if (offer->allocation || offer->awaits_opening) {
            link = &offer->next;
            continue;
        }
        *link = offer->next;
        DRIVER(cuMemRelease, offer->memory);
        free(offer);
    }
}

void share_forget(const struct slot *slot) {
    pthread_mutex_lock(&server.lock);
    for (struct offer *offer = server.offers; offer; offer = offer->next)
        if (offer->allocation == slot->number)
            offer->allocation = 0;
    drop_ended_offers();
    pthread_mutex_unlock(&server.lock);
}

/* Returns a new descriptor, or -1. */
static int open_offer(uint64_t id) {
    int descriptor = -1;
    pthread_mutex_lock(&server.lock);
    for (struct offer *offer = server.offers; offer; offer = offer->next) {
        if (offer->id != id)
            continue;
        DRIVER(cuMemExportToShareableHandle, &descriptor, offer->memory,
               cudaMemHandleTypePosixFileDescriptor, 0);
        offer->awaits_opening = false;
    }
    drop_ended_offers();
    pthread_mutex_unlock(&server.lock);
    return descriptor;
}

static bool is_same_user(int connection) {
    struct ucred peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static void answer(int connection) {
    uint64_t id;
    int descriptor = is_same_user(connection) && recv(connection, &id, sizeof id, 0) == sizeof id
                         ? open_offer(id)
                         : -1;
    if (descriptor < 0)
        return;
    struct parcel parcel;
    struct cmsghdr *header = CMSG_FIRSTHDR(wrap(&parcel));
    header->cmsg_len = CMSG_LEN(sizeof descriptor);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    sendmsg(connection, &parcel.message, MSG_NOSIGNAL);
    close(descriptor);
}

static void *serve(__attribute__((unused)) void *unused) {
    self.inside = true;
    for (int connection; (connection = accept4(server.socket, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        answer(connection);
        close(connection);
    }
    return NULL;
}

static bool start_serving(void) {
    struct sockaddr_un address = {AF_UNIX};
    socklen_t size = sizeof address;
    pthread_t thread;
    server.socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (server.socket < 0)
        return false;
    if (bind(server.socket, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        listen(server.socket, SOMAXCONN) != 0 ||
        getsockname(server.socket, (struct sockaddr *)&address, &size) != 0 ||
        !process_start_thread(&thread, serve, NULL)) {
        close(server.socket);
        return false;
    }
    pthread_detach(thread);
    server.handle = (struct guard_handle){MAGIC, .socket_size = size};
    memcpy(server.handle.socket, address.sun_path, sizeof server.handle.socket);
    return true;
}

static CUresult make_offer(const struct slot *slot, CUipcMemHandle *out) {
    struct offer *offer = malloc(sizeof *offer);
    if (!offer || !(*server.handle.magic || start_serving()) ||
        DRIVER(cuMemRetainAllocationHandle, &offer->memory, (void *)slot->base)) {
        free(offer);
        return CUDA_ERROR_MAP_FAILED;
    }
    *offer =
        (struct offer){++server.count, slot->number, offer->memory, slot->is_tensor, server.offers};
    server.offers = offer;
    struct guard_handle handle = server.handle;
    handle.offer = offer->id;
    handle.pages = slot->pages;
    handle.offset = slot->start - slot->base;
    handle.size = slot->size;
    memcpy(memset(out, 0, sizeof *out), &handle, sizeof handle);
    return CUDA_SUCCESS;
}

void guard_share(struct call *call) {
    struct heap *heap;
    CUipcMemHandle *out = call->arguments[0].pointer;
    struct slot *slot =
        out && !call->replaced ? heap_lock_allocation(call->arguments[1].number, &heap) : NULL;
    if (!slot)
        return;
    slot->is_last = true;
    pthread_mutex_lock(&server.lock);
    call_replace(call, slot->is_imported || slot->host_pages ? CUDA_ERROR_INVALID_VALUE
                                                             : make_offer(slot, out));
    pthread_mutex_unlock(&server.lock);
    heap_unlock(heap);
}

/* Returns a new descriptor, or -1. */
static int fetch(const struct guard_handle *handle) {
    struct sockaddr_un address = {AF_UNIX};
    memcpy(address.sun_path, handle->socket, sizeof handle->socket);
    struct parcel parcel;
    int descriptor = -1, connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return -1;
    if (handle->socket_size <= sizeof address &&
        connect(connection, (struct sockaddr *)&address, handle->socket_size) == 0 &&
        send(connection, &handle->offer, sizeof handle->offer, MSG_NOSIGNAL) > 0 &&
        TEMP_FAILURE_RETRY(recvmsg(connection, wrap(&parcel), MSG_CMSG_CLOEXEC)) > 0 &&
        CMSG_FIRSTHDR(&parcel.message))
        memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&parcel.message)), sizeof descriptor);
    close(connection);
    return descriptor;
}

static CUresult map_shared(struct call *call, struct heap *heap, const struct guard_handle *handle,
                           unsigned long long memory) {
    heap_lock(heap);
    struct slot *slot = pages_map_handle(heap, handle->pages, memory);
    if (slot) {
        slot->start = *(CUdeviceptr *)call->arguments[0].pointer = slot->base + handle->offset;
        slot->size = handle->size;
        slot->is_live = slot->is_imported = slot->is_last = true;
        slot->number = memory_add_guarded((struct layout_allocation){.address = slot->start,
                                                                     .size = slot->size,
                                                                     .device = -1,
                                                                     .owner = heap->context.number,
                                                                     .kind = MEMORY_IMPORTED},
                                          call->stack);
        TAILQ_INSERT_TAIL(&heap->live, slot, in_list);
    }
    heap_unlock(heap);
    return slot ? CUDA_SUCCESS : CUDA_ERROR_MAP_FAILED;
}

void guard_open_shared(struct call *call) {
    struct guard_handle handle;
    memcpy(&handle, call->arguments[1].pointer, sizeof handle);
    if (call->replaced || !call->arguments[0].pointer ||
        memcmp(handle.magic, MAGIC, sizeof MAGIC) != 0)
        return;
    struct heap *heap = heap_of_context((CUcontext)stream_current_context().handle);
    int descriptor = heap ? fetch(&handle) : -1;
    unsigned long long memory;
    call_replace(call, heap ? CUDA_ERROR_INVALID_HANDLE : CUDA_ERROR_INVALID_CONTEXT);
    if (descriptor < 0)
        return;
    call->status = DRIVER(cuMemImportFromShareableHandle, &memory, (void *)(intptr_t)descriptor,
                          cudaMemHandleTypePosixFileDescriptor);
    close(descriptor);
    if (call->status != CUDA_SUCCESS)
        return;
    call->status = map_shared(call, heap, &handle, memory);
    DRIVER(cuMemRelease, memory);
}
