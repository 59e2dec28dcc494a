// RUN: %parses %s -- -arch=sm_75
// RUN: %parses --no-cache %s -- -arch=sm_75

bool f(float x) { return isfinite(x) && !isnan(x); }
