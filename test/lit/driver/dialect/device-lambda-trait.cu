// RUN: %parses %s -- --extended-lambda
// RUN: %parses --no-cache %s -- --extended-lambda

void f() {
  auto l = [] __device__(int i) { return i; };
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(l)), "");
}
