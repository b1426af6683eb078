// The device code in common/kernels.

#include <numeric>
#include <random>

#include "common/support/file.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

class Kernels : public testing::Test {
 protected:
  clu::Kernel build_probe(const std::string& name, size_t groups, size_t group, size_t lanes,
                          size_t seed = 1) {
    const clu::Kernel kernel = context
                                   .declare_program("tests/kernel/kernels/probes.cl", {group},
                                                    {{"LANE_COUNT", lanes}, {"SEED", seed}})
                                   .declare_kernel(name, groups);
    context.build();
    context.allocate();
    return kernel;
  }

  clu::Context context{get_default_device(), clu::Sources(NPB_SOURCE_DIR), false};
};

double compute_ulp_error(double value, long double exact) {
  if (value == exact) return 0;
  return static_cast<double>(std::ldexp(std::abs(value - exact), 52 - std::ilogb(exact)));
}

TEST_F(Kernels, LogarithmAndRootAreAccurateToAFewUlps) {
  std::mt19937_64 random(3);
  std::uniform_real_distribution<double> unit;
  std::vector<double> x{1, 0.5, 0x1p-90, std::sqrt(0.5), 1 - 0x1p-53};
  while (x.size() < pow2(18)) {
    const double small = std::exp2(-53 * unit(random));
    x.push_back(std::array{1 - unit(random), small * small, 1 - small / 2}.at(x.size() % 3));
  }

  const auto arguments = context.declare_buffer<double>("x", x.size());
  const auto logs = context.declare_buffer<double>("logs", x.size());
  const auto roots = context.declare_buffer<double>("roots", x.size());
  for (const size_t lanes : {1, 8}) {
    const clu::Kernel kernel = build_probe("elementary", x.size() / lanes / 16, 16, lanes);
    arguments.write(x);
    kernel(arguments, logs, roots);
    const std::vector<double> log = logs.read();
    const std::vector<double> root = roots.read();
    for (size_t i = 0; i < x.size(); ++i) {
      ASSERT_LE(compute_ulp_error(log[i], std::log(static_cast<long double>(x[i]))), 3) << x[i];
      ASSERT_LE(compute_ulp_error(root[i], 1 / std::sqrt(static_cast<long double>(x[i]))), 2)
          << x[i];
    }
  }
}

TEST_F(Kernels, ReciprocalAndRootAreAccurateOverTheRangeOfADouble) {
  std::mt19937_64 random(5);
  std::uniform_real_distribution<double> significand(1, 2);
  std::vector<double> x;
  for (int exponent = -1020; exponent < 1020; ++exponent) {
    // The third has the largest error when it is truncated to 20 bits.
    for (const double m : {1.0, 2 - 0x1p-52, 1 + 0x1p-20 - 0x1p-52, significand(random)})
      x.insert(x.end(), {std::ldexp(m, exponent), -std::ldexp(m, exponent)});
  }
  const auto arguments = context.declare_buffer<double>("x", x.size());
  const auto reciprocals = context.declare_buffer<double>("reciprocals", x.size());
  const auto roots = context.declare_buffer<double>("roots", x.size());
  const clu::Kernel kernel = build_probe("reciprocal_and_root", x.size() / 16, 16, 1);
  arguments.write(x);
  kernel(arguments, reciprocals, roots);
  const std::vector<double> reciprocal = reciprocals.read();
  const std::vector<double> root = roots.read();
  for (size_t i = 0; i < x.size(); ++i) {
    const long double exact = x[i];
    ASSERT_LE(compute_ulp_error(reciprocal[i], 1 / exact), 1) << x[i];
    ASSERT_TRUE(x[i] < 0 ? std::isnan(root[i])
                         : compute_ulp_error(root[i], 1 / std::sqrt(exact)) <= 2)
        << x[i];
  }
}

TEST_F(Kernels, GeneratorMatchesReferenceValues) {
  const auto samples = context.declare_buffer<double>("samples", 2);
  const Json streams = load_checkpoints("kernels", "random")["streams"];
  for (const Json& stream : streams) {
    const clu::Kernel kernel = build_probe("samples", 1, 1, 1, stream["seed"]);
    const auto expect_sample = [&](cl_ulong k, double u) {
      kernel(samples, k);
      EXPECT_EQ(samples.read(), std::vector({u, u})) << k;
    };
    for (size_t k = 1; k <= 5; ++k) expect_sample(k, stream["first_uniforms"][k - 1]);
    for (const Json& far : stream["skip_ahead"]) expect_sample(far["k"], far["uniform"]);
  }
}

TEST_F(Kernels, GroupsSumAndScan) {
  constexpr size_t count = 256;
  std::vector<cl_ulong> values(count);
  std::ranges::generate(values, std::mt19937(4));
  const auto input = context.declare_buffer<cl_ulong>("values", count);
  const auto before = context.declare_buffer<cl_ulong>("before", count);
  const auto totals = context.declare_buffer<cl_ulong>("totals", 2 * count);
  for (const size_t group : {1, 16, 256}) {
    const clu::Kernel kernel = build_probe("sums", count / group, group, 1);
    input.write(values);
    kernel(input, before, totals);
    for (size_t i = 0; i < count; ++i) {
      const cl_ulong* first = values.data() + i / group * group;
      const cl_ulong total = std::reduce(first, first + group);
      ASSERT_EQ(before.read(i, 1)[0], std::reduce(first, first + i % group));
      ASSERT_EQ(totals.read(2 * i, 2), std::vector({total, total}));
    }
  }
}

TEST(MemoryOrdering, LuCpuSweepsAcquireAndReleaseInTheCompiledCode) {
  const TemporaryDirectory directory;
  const clu::Device device = clu::make_model_device(clu::DeviceModel::cpu_16_cores);
  const auto instance = create_instance(lu::get_descriptor(), "S --variant cpu", device);
  const auto program = std::ranges::find(instance->context.get_programs(), "LU/kernels/lu_cpu.cl",
                                         [](const clu::Program& p) { return p.get_source().path; });
  write_file(directory / "lu.cl", program->get_source().text);
  const std::string llvm_ir =
      run_shell_command("clang -x cl -cl-std=CL1.2 -target spir64 -w -emit-llvm -S -o - " +
                        shell_quote(directory / "lu.cl") + " | grep ' fence '")
          .out;
  EXPECT_TRUE(contains(llvm_ir, "fence acquire") && contains(llvm_ir, "fence release")) << llvm_ir;
}

}  // namespace
}  // namespace npb::test
