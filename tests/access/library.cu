// Instantiates kernels of CUB, an open-source library, for the decoder to be tested on.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>

void instantiate(void *scratch, size_t size, unsigned *bins, double *sums, float *samples, int n) {
    cub::DeviceScan::InclusiveSum(scratch, size, sums, sums, n);
    cub::DeviceHistogram::HistogramEven(scratch, size, samples, bins, 257, 0.f, 1.f, n);
}
