// Instantiates kernels of CUB, an open-source library, for the decoder to be tested on.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

void instantiate(void *scratch, size_t size, unsigned *keys, double *sums, float *samples, int n) {
    cub::DeviceRadixSort::SortKeys(scratch, size, keys, keys, n);
    cub::DeviceScan::InclusiveSum(scratch, size, sums, sums, n);
    cub::DeviceReduce::Max(scratch, size, samples, samples, n);
    cub::DeviceHistogram::HistogramEven(scratch, size, samples, keys, 257, 0.f, 1.f, n);
}
