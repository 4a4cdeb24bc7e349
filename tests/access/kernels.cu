// Kernels that each make one kind of bad access. `kernels NAME` runs one.
//
// The line of the access holds its answer: the kernel, kind, space and size, and where the address
// comes from. That is a byte offset in the parameters, `memory` for a pointer that was loaded, or
// `none` where no one parameter is right. `wraps` marks an offset that overflows 32 bits.
//
// Built with -DTRACE, the program makes no bad access. It runs every kernel, and prints the address
// that each thread would have used.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#define KERNEL extern "C" __global__ void
#define THREAD (int)(blockIdx.x * blockDim.x + threadIdx.x)

#ifdef TRACE
__device__ uint4 harmless[4];
template <class T> __device__ T *trace(T *address, unsigned long long shown) {
    printf("thread %u,%u,%u %u,%u,%u 0x%llx\n", blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x,
           threadIdx.y, threadIdx.z, shown);
    return (T *)harmless;
}
template <class T> __device__ T *trace(T *address) {
    return trace(address, (unsigned long long)address);
}
#define AT(address) trace(address)
#define AT_SHARED(address) trace(address, (unsigned)__cvta_generic_to_shared(address))
#define AT_LOCAL(address) trace(address, (unsigned)__cvta_generic_to_local(address))
#else
#define AT(address) (address)
#define AT_SHARED(address) (address)
#define AT_LOCAL(address) (address)
#endif

// Keeps a warp alive until a store of its own has failed.
__device__ __forceinline__ void linger() {
    for (long long start = clock64(); clock64() - start < 2000000;)
        ;
}

struct View { int rows, columns; float *data; long long pitch; };
struct Views { float scale; View from, to; };
struct Pointers { int count; float *each[4]; };
struct Node { Node *next; float value; };
struct Particle { float position[3], mass, speed[3]; };

// Loads

KERNEL gather(float *out, const float *table, const int *index) {
    int at = index[THREAD];
    float value = *AT(table + at); // gather: load global 4 8
    out[THREAD] = value;
}
KERNEL gather_long(const long long *index, const double *table, double *out) {
    long long at = index[THREAD];
    double value = *AT(table + at); // gather_long: load global 8 8
    out[THREAD] = value;
}
KERNEL gather_unsigned(const unsigned *index, float *out, const short *table) {
    unsigned at = index[THREAD];
    short value = *AT(table + at); // gather_unsigned: load global 2 16
    out[THREAD] = value;
}
KERNEL gather_rows(float *out, const float *table, const int *index, int width) {
    long long row = index[blockIdx.x];
    for (int column = threadIdx.x; column < width; column += blockDim.x) {
        float value = *AT(table + row * width + column); // gather_rows: load global 4 8
        out[blockIdx.x * width + column] = value;
    }
}
KERNEL strided(const float *in, float *out, int stride) {
    float value = *AT(in + THREAD * stride); // strided: load global 4 0
    out[THREAD] = value;
}
KERNEL bytes(int stride, const unsigned char *in, int *out) {
    int value = *AT(in + THREAD * stride); // bytes: load global 1 8
    out[THREAD] = value;
}
KERNEL byte_offset(size_t offset, const char *in, int *out) {
    int value = *AT(in + offset + threadIdx.x); // byte_offset: load global 1 8
    out[THREAD] = value;
}
KERNEL loaded_offset(const size_t *offsets, const char *in, int *out) {
    size_t offset = offsets[THREAD];
    int value = *AT(in + offset); // loaded_offset: load global 1 8
    out[THREAD] = value;
}
KERNEL halves(float *out, const __half *in, size_t stride) {
    __half value = *AT(in + THREAD * stride); // halves: load global 2 8
    out[THREAD] = __half2float(value);
}
KERNEL vector2(float *out, const float2 *in, int shift) {
    float2 value = *AT(in + THREAD + shift); // vector2: load global 8 8
    out[THREAD] = value.x * value.y;
}
KERNEL vector4(const float4 *__restrict__ in, float4 *__restrict__ out, int shift) {
    float4 value = *AT(in + THREAD + shift); // vector4: load global 16 0
    out[THREAD] = value;
}
KERNEL negative(float *out, const float *in, int back) {
    float value = *AT(in + (THREAD - back)); // negative: load global 4 8
    out[THREAD] = value;
}
KERNEL member(const Particle *particles, float *out, int first) {
    float value = *AT(&particles[first + THREAD].mass); // member: load global 4 0
    out[THREAD] = value;
}
KERNEL plane(float *out, const float *in, size_t pitch) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float value = *AT((const float *)((const char *)in + y * pitch) + x); // plane: load global 4 8
    out[y * 64 + x] = value;
}
KERNEL volume(const float *in, float *out, long long slice, int row) {
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    float value = *AT(in + z * slice + threadIdx.y * row + threadIdx.x); // volume: load global 4 0
    out[z * 64 + threadIdx.y * 8 + threadIdx.x] = value;
}
KERNEL divided(const float *in, float *out, int width, int pitch) {
    int row = THREAD / width, column = THREAD % width;
    float value = *AT(in + (long long)row * pitch + column); // divided: load global 4 0
    out[THREAD] = value;
}
KERNEL clamped(const float *in, float *out, int low, int high) {
    int at = min(max(THREAD << 23, low), high);
    float value = *AT(in + at); // clamped: load global 4 0
    out[THREAD] = value;
}
KERNEL second_of_two(const float *a, const float *b, float *out, int n) {
    int i = THREAD;
    if (i < n) {
        float first = a[i];
        float second = *AT(b + i); // second_of_two: load global 4 8
        out[i] = first + second;
    }
}
KERNEL null_load(float *out, const float *in) {
    float value = *AT(in + THREAD); // null_load: load global 4 8
    out[THREAD] = value;
}
KERNEL host_load(const float *in, float *out) {
    float value = *AT(in + THREAD); // host_load: load global 4 0
    out[THREAD] = value;
}
KERNEL freed_load(int n, float *out, const float *in) {
    if (THREAD >= n)
        return;
    float value = *AT(in + THREAD); // freed_load: load global 4 16
    out[THREAD] = sqrtf(value);
}
KERNEL uniform_load(const float *scale, float *out, int at) {
    float value = *AT(scale + at); // uniform_load: load global 4 0
    out[THREAD] = value * threadIdx.x;
}
KERNEL misaligned_load(const char *in, float *out) {
    int skew = threadIdx.x == 13;
    float value = *AT((const float *)(in + 4 * THREAD + skew)); // misaligned_load: load global 4 0
    out[THREAD] = value;
}
KERNEL late_use(const float *in, float *out, int stride, int steps) {
    float value = *AT(in + THREAD * stride), sum = threadIdx.x; // late_use: load global 4 0
    for (int i = 0; i < steps; i++)
        sum = sum * sum + 1;
    out[THREAD] = value + sum;
}
KERNEL tiled(const float *in, float *out, int pitch) {
    __shared__ float tile[8][33];
    float value = *AT(in + threadIdx.y * pitch + threadIdx.x); // tiled: load global 4 0
    tile[threadIdx.y][threadIdx.x] = value;
    __syncthreads();
    out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x % 8][threadIdx.y];
}
KERNEL shuffled(const float *in, float *out, const int *index) {
    int at = __shfl_xor_sync(~0u, index[THREAD], 1);
    float value = *AT(in + at); // shuffled: load global 4 0
    out[THREAD] = value;
}

// Loops

KERNEL grid_stride(const float *in, float *out, size_t n, size_t stride) {
    float sum = 0;
    for (size_t i = THREAD; i < n; i += gridDim.x * blockDim.x)
        sum += *AT(in + i * stride); // grid_stride: load global 4 0
    out[THREAD] = sum;
}
KERNEL unrolled(float *out, const float *in, int stride) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        sum += *AT(in + THREAD + i / 3 * stride + i * 64); // unrolled: load global 4 8
    out[THREAD] = sum;
}
KERNEL walking(float *out, int steps, const float *in, long long stride) {
    float sum = 0;
    in += THREAD;
#pragma unroll 1
    for (int i = 0; i < steps; i++, in += stride)
        sum += *AT(in); // walking: load global 4 16
    out[THREAD] = sum;
}
KERNEL product(const float *a, const float *b, float *c, int n, int pitch) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
        float left = a[threadIdx.y * n + k];
        sum += left * *AT(b + k * pitch + threadIdx.x); // product: load global 4 8
    }
    c[threadIdx.y * 32 + threadIdx.x] = sum;
}
KERNEL ragged(const int *index, const float *in, float *out) {
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < threadIdx.x % 4 + 1; i++) {
        int at = index[threadIdx.x / 4 * 4 + i];
        sum += *AT(in + at); // ragged: load global 4 8
    }
    out[THREAD] = sum;
}
KERNEL store_loop(float *out, int steps, long long stride) {
#pragma unroll 1
    for (int i = 0; i < steps; i++)
        *AT(out + THREAD + (i == 2) * stride + i) = i; // store_loop: store global 4 0
    linger();
}
KERNEL swapped(float *a, float *b, float *out, int steps) {
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < steps; i++) {
        sum += *AT(a + THREAD); // swapped: load global 4 none
        float *other = a;
        a = b, b = other;
    }
    out[THREAD] = sum;
}

// Stores

KERNEL scatter(const int *index, float *out) {
    int at = index[THREAD];
    *AT(out + at) = 1; // scatter: store global 4 8
}
KERNEL scatter_lives(const int *index, float *out) {
    int at = index[THREAD];
    *AT(out + at) = 1; // scatter_lives: store global 4 8
    linger();
}
KERNEL null_store(int n, double *out) {
    if (THREAD < n)
        *AT(out + THREAD) = n; // null_store: store global 8 8
}
KERNEL byte_store(char *out, long long stride) {
    *AT(out + THREAD * stride) = 1; // byte_store: store global 1 0
    linger();
}
KERNEL vector_store(const float4 *in, float4 *out, int shift) {
    float4 value = in[THREAD];
    *AT(out + THREAD + shift) = value; // vector_store: store global 16 8
    linger();
}
KERNEL misaligned_store(float *out, int skew) {
    float4 value = {1, 2, 3, 4};
    *AT((float4 *)(out + skew) + THREAD) = value; // misaligned_store: store global 16 0
}
KERNEL store_then_load(float *out, const volatile float *in, float *sums, int shift) {
    *AT(out + THREAD + shift) = 1; // store_then_load: store global 4 0
    float sum = 0;
    for (int i = 0; i < 500; i++)
        sum += in[(int)sum & 1023];
    sums[THREAD] = sum;
}
KERNEL store_then_fence(float *out, int *done, int shift) {
    *AT(out + THREAD + shift) = 1; // store_then_fence: store global 4 0
    __threadfence();
    __syncthreads();
    *done = 1;
}

// Atomics

KERNEL histogram(const int *index, unsigned *bins) {
    int at = index[THREAD];
    atomicAdd(AT(bins + at), 1); // histogram: atomic global 4 8
}
KERNEL reduce_float(float *sums, const int *index) {
    int at = index[THREAD];
    atomicAdd(AT(sums + at), 1.5f); // reduce_float: atomic global 4 0
    linger();
}
KERNEL ticket(int *out, int *counters, int stride) {
    int mine = atomicAdd(AT(counters + THREAD * stride), 1); // ticket: atomic global 4 8
    out[THREAD] = mine;
}
KERNEL add_double(double *sums, double *out, int shift) {
    double old = atomicAdd(AT(sums + THREAD + shift), 2.0); // add_double: atomic global 8 0
    out[THREAD] = old;
}
KERNEL compare_swap(int *out, unsigned long long *slots, const int *index) {
    int at = index[THREAD];
    int old = atomicCAS(AT(slots + at), 0, THREAD); // compare_swap: atomic global 8 8
    out[THREAD] = old;
}
KERNEL misaligned_atomic(char *counters, int *out) {
    int *mine = (int *)(counters + 6 * threadIdx.x);
    int old = atomicMax(AT(mine), THREAD); // misaligned_atomic: atomic global 4 0
    out[THREAD] = old;
}
KERNEL copy_async(float4 *out, const float4 *in, int stride) {
    __shared__ float4 staged[64];
    const float4 *from = AT(in + THREAD * stride);
    __pipeline_memcpy_async(staged + threadIdx.x, from, 16); // copy_async: load global 16 8
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[THREAD] = staged[63 - threadIdx.x];
}

// Where the pointer comes from

KERNEL in_struct(Views views) {
    const float *row = views.from.data + blockIdx.x * views.from.pitch;
    float value = *AT(row + threadIdx.x); // in_struct: load global 4 16
    views.to.data[THREAD] = value * views.scale;
}
KERNEL in_struct_store(int n, Views views) {
    float value = views.from.data[THREAD];
    *AT(views.to.data + THREAD) = value + n; // in_struct_store: store global 4 48
}
KERNEL array_fixed(Pointers all, float *out) {
    float first = all.each[0][THREAD];
    float third = *AT(all.each[2] + THREAD); // array_fixed: load global 4 24
    out[THREAD] = first + third;
}
KERNEL array_indexed(Pointers all, float *out) {
    const float *mine = all.each[blockIdx.x];
    float value = *AT(mine + threadIdx.x); // array_indexed: load global 4 32
    out[THREAD] = value;
}
KERNEL either(const float *a, const float *b, float *out) {
    const float *chosen = threadIdx.x % 3 ? a : b;
    float value = *AT(chosen + THREAD); // either: load global 4 none
    out[THREAD] = value;
}
KERNEL table_of_rows(float *const *rows, float *out) {
    const float *row = rows[THREAD];
    float value = *AT(row + 3); // table_of_rows: load any 4 memory
    out[THREAD] = value;
}
KERNEL row_and_offset(size_t offset, char *const *rows, int *out) {
    const char *row = rows[THREAD];
    int value = *AT(row + offset); // row_and_offset: load any 1 memory
    out[THREAD] = value;
}
KERNEL tagged(size_t offset, const uintptr_t *rows, int *out) {
    const char *row = (const char *)(rows[THREAD] >> 8);
    int value = *AT(row + offset); // tagged: load any 1 memory
    out[THREAD] = value;
}
KERNEL chase(const Node *nodes, float *out) {
    const Node *node = nodes[THREAD].next;
#pragma unroll 1
    for (int i = 0; i < 3 && node; i++)
        node = *AT(&node->next); // chase: load any 8 memory
    out[THREAD] = node != nullptr;
}
__device__ float in_module[64];
KERNEL variable(float *out, long long shift) {
    float value = *AT(in_module + shift + threadIdx.x); // variable: load global 4 none
    out[THREAD] = value;
}
KERNEL rebased(const char *old_base, const char *old, const char *base, int *out) {
    int value = *AT(base + (old - old_base) + THREAD); // rebased: load global 1 16
    out[THREAD] = value;
}
KERNEL rounded(const char *in, float *out, int stride) {
    uintptr_t address = (uintptr_t)(in + THREAD * stride) + 15 & ~(uintptr_t)15;
    float value = *AT((const float *)address); // rounded: load any 4 0
    out[THREAD] = value;
}
KERNEL generic(float *global, float *out, int shift) {
    __shared__ float near[64];
    near[threadIdx.x] = shift;
    __syncthreads();
    float *chosen = threadIdx.x & 1 ? global + shift : near;
    float value = *AT(chosen + threadIdx.x); // generic: load generic 4 none
    out[THREAD] = value;
}

// Calls and branches

__device__ __noinline__ float fetch(const float *from, int at) {
    return 2 * *AT(from + at); // called: load any 4 8
}
KERNEL called(float *out, const float *in, int stride) {
    out[THREAD] = fetch(in, THREAD * stride);
}
__device__ __noinline__ float fetch_again(const float *from, int at) {
    return 3 * *AT(from + at); // called_twice: load any 4 8
}
KERNEL called_twice(const float *a, const float *b, float *out) {
    out[THREAD] = fetch_again(a, THREAD) + fetch_again(b, THREAD + 1);
}
__device__ __noinline__ int scramble(int i, int by) {
    return (i ^ 5) * by;
}
KERNEL after_call(float *out, const float *in, int stride) {
    int at = scramble(THREAD, stride);
    float value = *AT(in + at); // after_call: load global 4 8
    out[THREAD] = value;
}
KERNEL predicated(const float *in, float *out, int stride) {
    float value = 0;
    if (threadIdx.x % 5 == 2)
        value = *AT(in + THREAD * stride); // predicated: load global 4 0
    out[THREAD] = value;
}
KERNEL divergent(const float *a, const double *b, float *out, int shift) {
    if (threadIdx.x & 2) {
        for (int i = 0; i < shift % 7; i++)
            out[THREAD + 64 * i] = sinf(a[THREAD + i]);
    } else {
        double value = *AT(b + THREAD + shift); // divergent: load global 8 8
        out[THREAD + 1024] = exp(value);
    }
}
KERNEL divergent_store(float *out, const float *in, int shift) {
    if (threadIdx.x % 4 == 1) {
        float value = logf(in[THREAD]);
        *AT(out + THREAD + shift) = value; // divergent_store: store global 4 0
    }
    __syncthreads();
    linger();
}
KERNEL last_thread(const float *in, float *out, int n, int shift) {
    if (THREAD != n - 1)
        return;
    float value = *AT(in + THREAD + shift); // last_thread: load global 4 0
    *out = value;
}

// Offsets that overflow

KERNEL wrap_product(const float *in, float *out, int stride) {
    int at = (int)blockIdx.x * stride + (int)threadIdx.x;
    float value = *AT(in + at); // wrap_product: load global 4 0 wraps
    out[THREAD] = value;
}
KERNEL wrap_sum(float *out, const char *in, int first) {
    int at = (unsigned)first + THREAD;
    int value = *AT(in + at); // wrap_sum: load global 1 8 wraps
    out[THREAD] = value;
}
KERNEL wrap_row(float *out, const __half *in, int stride) {
    const __half *row = in + (int)blockIdx.x * stride;
    __half value = *AT(row + threadIdx.x); // wrap_row: load global 2 8 wraps
    out[THREAD] = __half2float(value);
}
KERNEL wrap_store(float *out, int stride) {
    int at = (int)blockIdx.x * stride + (int)threadIdx.x;
    *AT(out + at) = 1; // wrap_store: store global 4 0 wraps
    linger();
}
KERNEL wrap_ended(float *out, int stride) {
    int at = (int)blockIdx.x * stride + (int)threadIdx.x;
    *AT(out + at) = 1; // wrap_ended: store global 4 0 wraps
}
KERNEL wrap_unsigned(const float *in, float *out, unsigned stride) {
    unsigned at = blockIdx.x * stride + threadIdx.x;
    float value = *AT(in + at); // wrap_unsigned: load global 4 0 wraps
    out[THREAD] = value;
}
KERNEL hashed(const float *in, float *out, unsigned mask) {
    unsigned at = THREAD * 2654435761u >> 2 & mask;
    float value = *AT(in + at); // hashed: load global 4 0
    out[THREAD] = value;
}

// Shared and local memory

KERNEL shared_store(float *out, int stride) {
    __shared__ float tile[256];
    *AT_SHARED(tile + threadIdx.x * stride) = 1; // shared_store: store shared 4 none
    __syncthreads();
    out[THREAD] = tile[threadIdx.x];
}
KERNEL shared_load(const int *index, double *out) {
    extern __shared__ double dynamic[];
    dynamic[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int at = index[THREAD];
    double value = *AT_SHARED(dynamic + at); // shared_load: load shared 8 none
    out[THREAD] = value;
}
KERNEL shared_atomic(const int *index, int *out) {
    __shared__ int bins[64];
    bins[threadIdx.x] = 0;
    __syncthreads();
    int at = index[THREAD];
    atomicAdd(AT_SHARED(bins + at), at); // shared_atomic: atomic shared 4 none
    __syncthreads();
    out[THREAD] = bins[threadIdx.x];
}
KERNEL shared_misaligned(float *out, int skew) {
    __shared__ float4 tile[65];
    tile[threadIdx.x] = {1, 2, 3, (float)skew};
    __syncthreads();
    float2 *mine = (float2 *)((float *)(tile + threadIdx.x) + skew);
    float2 value = *AT_SHARED(mine); // shared_misaligned: load shared 8 none
    out[THREAD] = value.x + value.y;
}
KERNEL local_load(const int *index, float *out) {
    float own[64];
#pragma unroll 1
    for (int i = 0; i < 64; i++)
        own[i] = out[i];
    int at = index[THREAD];
    float value = *AT_LOCAL(own + at); // local_load: load local 4 none
    out[THREAD] = value;
}
KERNEL local_store(const int *index, float *out, int read) {
    float own[64];
#pragma unroll 1
    for (int i = 0; i < 64; i++)
        own[i] = out[i];
    int at = index[THREAD];
    *AT_LOCAL(own + at) = 1; // local_store: store local 4 none
    out[THREAD] = own[read];
}

// The stack, and barriers

__device__ __noinline__ float descend(const float *weights, int depth) {
    volatile float scratch[16];
    for (int i = 0; i < 16; i++)
        scratch[i] = weights[i] * depth;
    float below = depth ? descend(weights, depth - 1) : 0;
    return below * scratch[depth % 16];
}
KERNEL recursion(const float *weights, float *out, int depth) {
    out[THREAD] = descend(weights, depth);
}
__device__ __noinline__ int count_down(int n) {
    return n < 2 ? n : count_down(n - 1) * 3 ^ count_down(n / 64);
}
KERNEL recursion_one_lane(int *out, int depth) {
    out[THREAD] = count_down(threadIdx.x == 9 ? depth : 3);
}
KERNEL barriers(int *out) {
    if (threadIdx.x < 64)
        asm volatile("bar.sync 3, 128;" ::: "memory"); // waits at 3
    __syncthreads();                                   // waits at 0
    out[THREAD] = 1;
}
KERNEL barrier_and_loop(volatile int *flag, int barrier) {
    if (threadIdx.x < 32) {
        while (*flag == 0) // runs
            ;
    } else if (threadIdx.x < 64) {
        asm volatile("bar.sync %0, 128;" ::"r"(barrier) : "memory"); // waits at 5
    } else {
        flag[1] = __syncthreads_count(threadIdx.x & 1); // waits at 0
    }
    flag[2] = 1;
}

// The host's side

enum { ELEMENTS = 1 << 16, FAR = 1 << 28 };

template <class T = float> static T *allocate(size_t count = ELEMENTS) {
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    printf("allocation %p %zu\n", (void *)memory, count * sizeof(T));
    return memory;
}

template <class T> static T *upload(const std::vector<T> &values) {
    T *memory = allocate<T>(values.size());
    cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

// Returns the numbers from 0 to 63 again and again, but for one.
template <class T = int> static T *indices(int bad, long long value = FAR) {
    std::vector<T> all(1024);
    for (size_t i = 0; i < all.size(); i++)
        all[i] = i % 64;
    all[bad] = value;
    return upload(all);
}

template <class T> static T **rows(T *good, int bad) {
    std::vector<T *> all(64, good);
    all[bad] = (T *)0x123400;
    return upload(all);
}

static Node *nodes(int bad) {
    Node *ends = allocate<Node>(64);
    std::vector<Node> all(64, Node{ends, 0});
    all[bad].next = upload(std::vector<Node>{{(Node *)0xdead00, 0}});
    return upload(all);
}

static float *on_host() {
    float *memory = (float *)malloc(4096);
    printf("host %p 4096\n", (void *)memory);
    return memory;
}

static float *freed() {
    float *memory = allocate(1 << 24);
    cudaFree(memory);
    return memory;
}

#define CASE(kernel, grid, block, ...)                                                             \
    if (wanted(#kernel)) {                                                                         \
        float *a = allocate(), *b = allocate(), *c = allocate();                                   \
        kernel<<<grid, block, #kernel == std::string("shared_load") ? 512 : 0>>>(__VA_ARGS__);     \
        status = cudaDeviceSynchronize();                                                          \
        (void)a, (void)b, (void)c;                                                                 \
    }

int main(int argc, char **argv) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    auto wanted = [&](const char *name) {
        bool chosen = argc < 2 || strcmp(argv[1], name) == 0;
        if (chosen)
            printf("kernel %s\n", name);
        return chosen;
    };
    const int HALF = 1 << 30;
    cudaError_t status = cudaErrorInvalidValue;

    CASE(gather, 4, 64, a, b, indices(165))
    CASE(gather_long, 2, 64, indices<long long>(70, 1LL << 36), (double *)a, (double *)b)
    CASE(gather_unsigned, 1, 64, indices<unsigned>(3, 0xfffffff0), a, (short *)b)
    CASE(gather_rows, 3, 32, a, b, indices(2, 1 << 24), 40)
    CASE(strided, 1, 32, a, b, 1 << 25)
    CASE(bytes, 1, 32, 1 << 26, (unsigned char *)a, (int *)b)
    CASE(byte_offset, 1, 32, (size_t)1 << 33, (char *)a, (int *)b)
    CASE(loaded_offset, 1, 64, indices<size_t>(40, 1LL << 34), (char *)a, (int *)b)
    CASE(halves, 1, 32, a, (__half *)b, (size_t)1 << 30)
    CASE(vector2, 1, 32, a, (float2 *)b, FAR)
    CASE(vector4, 2, 64, (float4 *)a, (float4 *)b, FAR)
    CASE(negative, 1, 32, a, b, HALF)
    CASE(member, 1, 32, (Particle *)a, b, FAR)
    CASE(plane, dim3(1, 1), dim3(16, 2), a, b, (size_t)1 << 32)
    CASE(volume, dim3(1, 1, 2), dim3(8, 2, 2), a, b, 1LL << 30, 16)
    CASE(divided, 1, 32, a, b, 30, HALF)
    CASE(clamped, 1, 32, a, b, 1 << 27, FAR - 9999)
    CASE(second_of_two, 1, 64, a, nullptr, c, 20)
    CASE(null_load, 2, 64, a, nullptr)
    CASE(host_load, 1, 32, on_host(), a)
    CASE(freed_load, 1, 32, 25, a, freed())
    CASE(uniform_load, 1, 32, a, b, FAR)
    CASE(misaligned_load, 1, 32, (char *)a, b)
    CASE(late_use, 1, 32, a, b, 1 << 25, 50000)
    CASE(tiled, 1, dim3(32, 2), a, b, FAR)
    CASE(shuffled, 1, 64, a, b, indices(44))

    CASE(grid_stride, 1, 32, a, b, 64, (size_t)1 << 28)
    CASE(unrolled, 1, 32, a, b, FAR)
    CASE(walking, 1, 32, a, 3, b, FAR)
    CASE(product, 1, dim3(32, 1), a, b, c, 8, FAR / 2)
    CASE(ragged, 1, 32, indices(14), a, b)
    CASE(store_loop, 1, 32, a, 6, FAR)
    CASE(swapped, 1, 32, a, nullptr, c, 3)

    CASE(scatter, 2, 64, indices(99), a)
    CASE(scatter_lives, 2, 64, indices(99), a)
    CASE(null_store, 1, 32, 9, nullptr)
    CASE(byte_store, 1, 32, (char *)a, 1LL << 30)
    CASE(vector_store, 1, 32, (float4 *)a, (float4 *)b, FAR)
    CASE(misaligned_store, 1, 32, a, 2)
    CASE(store_then_load, 1, 32, a, b, c, FAR)
    CASE(store_then_fence, 1, 64, a, (int *)b, FAR)

    CASE(histogram, 1, 64, indices(33), (unsigned *)a)
    CASE(reduce_float, 1, 64, a, indices(62, -HALF))
    CASE(ticket, 1, 32, (int *)a, (int *)b, 1 << 25)
    CASE(add_double, 1, 32, (double *)a, (double *)b, FAR)
    CASE(compare_swap, 1, 64, (int *)a, (unsigned long long *)b, indices(7))
    CASE(misaligned_atomic, 1, 32, (char *)a, (int *)b)
    CASE(copy_async, 1, 64, (float4 *)a, (float4 *)b, 1 << 24)

    CASE(in_struct, 2, 32, Views{2, {2, 32, a, FAR}, {2, 32, b, 32}})
    CASE(in_struct_store, 1, 32, 1, Views{2, {2, 32, a, 32}, {2, 32, on_host(), 32}})
    CASE(array_fixed, 1, 32, Pointers{4, {a, b, nullptr, b}}, c)
    CASE(array_indexed, 4, 32, Pointers{4, {a, b, a, on_host()}}, c)
    CASE(either, 1, 32, a, nullptr, c)
    CASE(table_of_rows, 1, 64, rows(a, 50), b)
    CASE(row_and_offset, 1, 64, 24, rows((char *)a, 5), (int *)b)
    CASE(tagged, 1, 32, 24, upload(std::vector<uintptr_t>(32, 0x12340007)), (int *)a)
    CASE(chase, 1, 64, nodes(21), a)
    CASE(variable, 1, 32, a, 1LL << 34)
    CASE(rebased, 1, 32, (char *)a, (char *)a + (1LL << 33), (char *)b, (int *)c)
    CASE(rounded, 1, 32, (char *)a, b, (1 << 26) + 1)
    CASE(generic, 1, 32, a, b, FAR)

    CASE(called, 1, 32, a, b, 1 << 25)
    CASE(called_twice, 1, 32, a, nullptr, c)
    CASE(after_call, 1, 32, a, b, 1 << 25)
    CASE(predicated, 1, 32, a, b, 1 << 25)
    CASE(divergent, 1, 32, a, (double *)b, c, FAR)
    CASE(divergent_store, 1, 32, a, b, FAR)
    CASE(last_thread, 3, 96, a, b, 250, FAR)

    CASE(wrap_product, 2, 32, a, b, INT32_MAX - 15)
    CASE(wrap_sum, 1, 32, a, (char *)b, INT32_MAX - 7)
    CASE(wrap_row, 3, 32, a, (__half *)b, HALF + 64)
    CASE(wrap_store, 2, 32, a, INT32_MAX - 15)
    CASE(wrap_ended, 2, 32, a, INT32_MAX - 15)
    CASE(wrap_unsigned, 3, 32, a, b, 3u << 30)
    CASE(hashed, 1, 32, a, b, ~0u >> 3)

    CASE(shared_store, 1, 32, a, 1 << 12)
    CASE(shared_load, 1, 64, indices(35, 100000), (double *)a)
    CASE(shared_atomic, 1, 64, indices(8, 100000), (int *)a)
    CASE(shared_misaligned, 1, 32, a, 1)
    CASE(local_load, 1, 32, indices(6, 1 << 20), a)
    CASE(local_store, 1, 32, indices(6, -100000), a, 3)

#ifndef TRACE
    CASE(recursion, 1, 32, a, b, 100)
    CASE(recursion_one_lane, 1, 32, (int *)a, 5000)
    CASE(barriers, 1, 128, (int *)a)
    CASE(barrier_and_loop, 1, 128, (int *)a, 5)
#endif
    printf("%s\n", cudaGetErrorName(status));
    return status != cudaSuccess;
}
