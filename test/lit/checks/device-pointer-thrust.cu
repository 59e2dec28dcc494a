// RUN: %check cuda-device-pointer-on-host --no-plugin
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

void ranges() {
  thrust::device_vector<int> values(8);
  int *raw = thrust::raw_pointer_cast(values.data());
  thrust::fill(raw, raw + 8, 1); // WARN: pass 'thrust::device'
  *thrust::raw_pointer_cast(&values[2]) = 1; // WARN: the host writes
  thrust::fill(thrust::device, raw, raw + 8, 1);
  thrust::device_ptr<int> wrapped(raw);
  thrust::fill(wrapped, wrapped + 8, 1);
  values[0] = wrapped[1];
}
