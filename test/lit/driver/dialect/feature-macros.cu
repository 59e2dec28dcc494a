// RUN: %parses %s -- --extended-lambda --expt-relaxed-constexpr -rdc=true
// RUN: %parses --no-cache %s -- --extended-lambda --expt-relaxed-constexpr -rdc=true

#if !defined(__NVCC__) || !defined(__CUDACC_EXTENDED_LAMBDA__) || !defined(__CUDACC_RELAXED_CONSTEXPR__) || !defined(__CUDACC_RDC__)
#error "needs nvcc feature macros"
#endif
