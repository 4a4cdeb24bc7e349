// Kernels that are only compiled, for instructions that the other test kernels lack.
#include <cstdio>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#define KERNEL extern "C" __global__ void
typedef unsigned long long u64;

__constant__ int table[64];

KERNEL integers(long long *wide, int *narrow, long long by, unsigned shift) {
    long long a = wide[threadIdx.x], b = wide[blockIdx.y];
    int c = narrow[threadIdx.x], d = narrow[threadIdx.z + 64];
    wide[a / by] = a % b + (a >> shift) + ((u64)b >> c) + (b << d) + max(a, b) + __umul64hi(a, b);
    wide[min((u64)a, (u64)by)] = a < b ? -a : llabs(b) * by;
    wide[by * blockIdx.x + (by >> shift)] = by < 0 ? by * by : (short)c * (long long)(char)d;
    narrow[c / 7] = __popc(c) + __clz(d) + __brev(c) + __byte_perm(c, d, shift) + __sad(c, d, 1);
    narrow[(unsigned)d % shift] = __dp4a(c, d, 1) + __vaddus4(c, d) + abs(c) + table[c & 63];
    narrow[__ffs(shift) + __popc(shift)] = __vimax3_s32(c, d, 5) + max(c + d, 9) + table[shift];
    narrow[max((int)shift, (int)blockIdx.x)] = (1 << d) - 1 + __funnelshift_l(c, d, shift);
}

KERNEL floats(double *d, float *f, __half2 *h, __nv_bfloat162 *b, long long *i, float by) {
    int t = threadIdx.x;
    d[t] = pow(d[t], d[t + 1]) / fmax(d[t + 2], (double)i[t]) + floor(d[t + 3]) + f[t] * 3.0;
    f[t] = fminf(tanhf(f[t]), by) / rintf(f[t + 1]) + (float)d[t + 4] + i[t + 1] + (f[t + 2] > by);
    f[t + 64] = by * by + (int)(by * blockIdx.x) + (by > 3 ? 1.f : (float)blockIdx.y);
    h[t] = __hfma2(h[t], h[t + 1], __hmax2(h[t + 2], h[t + 3])) * __hlt2(h[t], h[t + 4]) + h[t + 5];
    b[t] = __hblt2(h[t], h[t + 1]) ? __floats2bfloat162_rn(f[t + 3], by) : b[t + 1];
    i[t] = (long long)d[t + 5] + (long long)f[t + 4] + (int)d[t + 6] + (unsigned)f[t + 5];
}

KERNEL warps(int *out, u64 *wide, cudaTextureObject_t texture) {
    __shared__ u64 counts[64];
    int v = out[threadIdx.x];
    v += __ballot_sync(~0u, v > 3) + __match_any_sync(~0u, v) + __all_sync(__activemask(), v);
    v += __syncthreads_or(v) + __shfl_sync(~0u, v, v) + __shfl_down_sync(~0u, v, 1) + clock();
    __nanosleep(v);
    __syncwarp(v);
    v += atomicCAS(counts + v, 1, 2) + atomicExch(counts + v / 2, v) + atomicInc((unsigned *)counts, 9);
    u64 *any = v & 1 ? counts : wide;
    v += atomicAdd(any + v, 1) + atomicCAS(any + 2 * v, 1, 2) + __isShared(any);
    any[v] = atomicAdd((__half2 *)wide + v, __half2{}).x > __half{};
    atomicMin((long long *)wide + v, v);
    atomicAdd((double *)wide + 3 * v, 1.0);
    __threadfence_system();
    asm volatile("prefetch.global.L2 [%0];" ::"l"(wide + v));
    switch (v) {
    case 0: out[v] = tex1Dfetch<int>(texture, v); break;
    case 1: out[1] = tex2D<int4>(texture, v, v).z; break;
    case 2: printf("%d", v); break;
    case 3: __trap();
    }
#if __CUDA_ARCH__ >= 800
    out[1] = __reduce_add_sync(~0u, v);
#endif
#if __CUDA_ARCH__ >= 900
    atomicAdd((float4 *)wide + v, float4{1, 2, 3, 4});
    out[2] = atomicAdd((float2 *)wide + v, float2{1, 2}).y;
#endif
#if __CUDA_ARCH__ >= 1000
    u64 a, b, c, d;
    asm volatile("ld.global.v4.b64 {%0,%1,%2,%3}, [%4+64];" : "=l"(a), "=l"(b), "=l"(c), "=l"(d) : "l"(wide + v));
    asm volatile("st.global.v4.b64 [%4+-32], {%0,%1,%2,%3};" ::"l"(b), "l"(a), "l"(d), "l"(c), "l"(wide + v));
#endif
}

KERNEL __launch_bounds__(512, 2) matrices(const __half *a, const __half *b, float *c, int pitch) {
    using namespace nvcuda::wmma;
    __shared__ __align__(128) __half tile[256];
    fragment<matrix_a, 16, 16, 16, __half, row_major> left;
    fragment<matrix_b, 16, 16, 16, __half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    tile[threadIdx.x] = a[threadIdx.x];
    __syncthreads();
    load_matrix_sync(left, tile, 16);
    load_matrix_sync(right, b, pitch);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, pitch, mem_row_major);
#if __CUDA_ARCH__ >= 800
    unsigned at = __cvta_generic_to_shared(tile + 8 * threadIdx.x);
    asm volatile("cp.async.ca.shared.global [%0+16], [%1+32], 4;" ::"r"(at), "l"(a + threadIdx.x));
    asm volatile("cp.async.ca.shared.global [%0], [%1+-8], 8;" ::"r"(at), "l"(b + pitch));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(at), "l"(b + 8 * threadIdx.x),
                 "r"(threadIdx.x < pitch ? 16 : 0));
    asm volatile("cp.async.wait_all;");
#endif
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(at), "r"(pitch));
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(at));
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 64, [%0];"
                 ::"r"(pitch), "l"(a));
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(at));
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40; setmaxnreg.inc.sync.aligned.u32 64;");
    float4 d = {};
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;"
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w) : "l"((u64)pitch));
    ((float4 *)c)[threadIdx.x] = d;
#endif
}
