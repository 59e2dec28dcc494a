//===--- MachineTest.cpp - The machine against oracles --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "test/unit/analysis/Parsed.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

namespace clang::tidy::cuda {

namespace {

/// Writes random statements over the unsigned variables a, b and c.
class Programs {
public:
  explicit Programs(unsigned Seed) : Random(Seed) {}

  std::string statement(unsigned Depth, bool InLoop = false) {
    switch (Depth ? Random() % 7 : 0) {
    case 1: {
      const std::string Head = "if (" + condition() + ") {",
                        Then = statement(Depth - 1, InLoop);
      return Head + Then + "} else {" + statement(Depth - 1, InLoop) + "}";
    }
    case 2: {
      const std::string Head = "for (unsigned i = 0; i < " +
                               std::to_string(Random() % 20) + "; ++i) {";
      return Head + statement(Depth - 1, true) + "}";
    }
    case 3: {
      const std::string Head = "switch (" + variable() + " % 3) { case 0: ",
                        First = statement(0);
      return Head + First + " case 1: " + statement(0) +
             " break; default: a += 3; }";
    }
    case 4: {
      const std::string First = statement(Depth - 1, InLoop);
      return First + statement(Depth - 1, InLoop);
    }
    case 5: {
      const std::string Head = "if (" + condition() + ") ";
      return Head + (!InLoop        ? "return a;"
                     : Random() % 2 ? "break;"
                                    : "continue;");
    }
    case 6:
      return "bump(" + variable() + ");";
    default: {
      const std::string Head = variable(),
                        Operator = Random() % 2 ? " += " : " = ";
      return Head + Operator + value(2) + ";";
    }
    }
  }

private:
  std::string variable() { return std::string(1, "abc"[Random() % 3]); }
  std::string value(unsigned Depth) {
    if (!Depth)
      return Random() % 2 ? variable() : std::to_string(Random() % 9) + "u";
    const std::string Left = "(" + value(Depth - 1),
                      Operator(1, "+-*^&"[Random() % 5]);
    return Left + Operator + value(Random() % Depth) + ")";
  }
  std::string condition() {
    const std::string Left = value(1), Operator = Random() % 2 ? " < " : " != ";
    return Left + Operator + variable();
  }

  std::mt19937 Random;
};

constexpr unsigned ProgramCount = 150;

/// Functions f0, f1, ... of one argument, which both sides can call.
std::string randomFunctions(unsigned Seed) {
  Programs Writer(Seed);
  std::string Code =
      "__host__ __device__ constexpr void bump(unsigned &x) { x += 2; }\n";
  for (unsigned I = 0; I < ProgramCount; ++I)
    Code += llvm::formatv(
        "__host__ __device__ constexpr unsigned f{0}(unsigned a) {{ unsigned b "
        "= 2, c = 5; {1} return (a + b + c) % 64; }\n",
        I, Writer.statement(3));
  return Code;
}

// Clang's constant evaluator is the oracle: a value may be unknown, never
// wrong.
TEST(Machine, HostValuesAgreeWithTheConstantEvaluator) {
  std::string Code = randomFunctions(1);
  for (unsigned I = 0; I < ProgramCount; ++I)
    Code += llvm::formatv("void "
                          "host{0}(void **p) {{ cudaMalloc(p, f{0}(7)); }\n",
                          I);
  Parsed File(Code);
  unsigned Known = 0;
  for (const Allocation &A : File.TU.get<Pointers>().Allocations)
    if (const auto Bytes = A.Made->Extent.constant()) {
      ++Known;
      EXPECT_EQ(Bytes, constantOf(File.TU.Context, A.Made->SizeArgument));
    }
  EXPECT_GT(Known, ProgramCount / 2);
}

// Each thread indexes an array that just holds the right answer's slot, so any
// wrong value for any thread shows as an overrun.
TEST(Machine, ThreadValuesAgreeWithTheConstantEvaluator) {
  std::string Code = randomFunctions(2);
  for (unsigned I = 0; I < ProgramCount; ++I)
    for (unsigned Error : {0, 1})
      Code +=
          llvm::formatv("__global__ void k{0}_{1}() {{ __shared__ char one[1]; "
                        "constexpr unsigned x = f{0}(0), y = f{0}(1), z = "
                        "f{0}(2); const unsigned t = threadIdx.x;"
                        "one[f{0}(t) - (t == 0 ? x : t == 1 ? y : z) + {1}] = "
                        "0; } void host{0}_{1}() {{ k{0}_{1}<<<1, 3>>>(); }\n",
                        I, Error);
  Parsed File(Code);
  unsigned Caught = 0;
  for (const OutOfBounds &Overrun :
       File.TU.get<Pointers>().threads().Overruns) {
    EXPECT_TRUE(nameOf(Overrun.When.Kernel).ends_with("_1"))
        << nameOf(Overrun.When.Kernel).str();
    ++Caught;
  }
  EXPECT_GT(Caught, ProgramCount / 2);
}

TEST(Machine, OverrunsAgreeWithEnumeration) {
  std::mt19937 Random(3);
  std::string Code;
  llvm::StringSet<> Faulty;
  for (unsigned I = 0; I < 100; ++I) {
    const int Blocks = 1 + Random() % 5, Threads = 1 + Random() % 70,
              Extent = 1 + Random() % 300, Bound = Random() % 300,
              Shift = int(Random() % 4) - 1, Trips = 1 + Random() % 30;
    Code += llvm::formatv("__global__ void k{0}(int *p) {{ int i = blockIdx.x "
                          "* blockDim.x + threadIdx.x; if (i < {1}) for (int j "
                          "= 0; j < {2}; ++j) p[i + j + {3}] = 0; }"
                          "void host{0}() {{ int *p; cudaMalloc(&p, {4} * "
                          "sizeof(int)); k{0}<<<{5}, {6}>>>(p); }\n",
                          I, Bound + (Blocks - 1) * Threads + 1, Trips, Shift,
                          Extent, Blocks, Threads);
    const int Last =
        std::min(Blocks * Threads, Bound + (Blocks - 1) * Threads + 1) - 1;
    if (Shift < 0 || Last + Trips - 1 + Shift >= Extent)
      Faulty.insert("k" + std::to_string(I));
  }
  Parsed File(Code);
  llvm::StringSet<> Found;
  for (const OutOfBounds &Overrun : File.TU.get<Pointers>().threads().Overruns)
    Found.insert(nameOf(Overrun.When.Kernel));
  EXPECT_TRUE(Found == Faulty);
}

TEST(Machine, SurvivesRecursionAndDeepChains) {
  std::string Code = "__device__ int r(int n) { return r(n + 1); } __global__ "
                     "void j() { r(0); } void f0(float *p) { *p = 0; }";

  for (unsigned I = 1; I <= 300; ++I)
    Code += llvm::formatv(
        "void f{0}(float *p) {{ cudaDeviceSynchronize(); f{1}(p); f{1}(p); }",
        I, I - 1);
  Parsed File(Code + "int main() { float *p; cudaMalloc(&p, 4); j<<<1, 1>>>(); "
                     "f300(p); cudaFree(p); *p = 0; }");
  EXPECT_TRUE(llvm::any_of(
      File.TU.get<Pointers>().Accesses,
      [](const HostAccess &Access) { return bool(Access.Used.Freed); }));
}

} // namespace

} // namespace clang::tidy::cuda
