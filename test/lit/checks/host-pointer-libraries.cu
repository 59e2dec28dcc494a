// RUN: %check cuda-host-pointer-on-device --flag=--extended-lambda
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <vector>

void algorithms(void *work, size_t bytes, int *device) {
  std::vector<int> host(8);
  thrust::device_vector<int> values(8);
  int total, *table = host.data();
  thrust::reduce(thrust::device, table, table + 8); // WARN: 'reduce' runs on the device, but uses 'host'
  cub::DeviceReduce::Sum(work, bytes, device, &total, 8); // WARN: uses 'total', which is host stack memory
  thrust::for_each(values.begin(), values.end(), [=] __device__(int &v) { v = table[v]; }); // WARN: uses 'host'

  thrust::copy(values.begin(), values.end(), table);
  thrust::reduce(table, table + 8);
  cub::DeviceReduce::Sum(nullptr, bytes, device, &total, 8);
  thrust::for_each(values.begin(), values.end(), [=] __device__(int &v) { v = device[v]; });
}
