#include "FT/ft.hpp"

#include <complex>
#include <numbers>
#include <random>

#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using ft::Size3;
using FtComplex = std::complex<double>;
using FtField = std::vector<FtComplex>;
using std::numbers::pi;

/// The discrete Fourier transform by direct summation, along one axis at a time.
FtField compute_ft_dft(FtField field, Size3 grid_size, double sign) {
  size_t stride = 1;
  for (const size_t n : grid_size) {
    FtField twiddles(n);
    for (size_t k = 0; k < n; ++k) {
      twiddles[k] =
          std::polar(1.0, sign * 2 * pi * static_cast<double>(k) / static_cast<double>(n));
    }
    FtField sums(field.size());
    for (size_t p = 0; p < field.size(); ++p) {
      const size_t f = p / stride % n;
      for (size_t i = 0; i < n; ++i) sums[p] += field[p + (i - f) * stride] * twiddles[i * f % n];
    }
    field = sums;
    stride *= n;
  }
  return field;
}

Size3 get_ft_point(size_t p, Size3 grid_size) {
  return {p % grid_size[0], p / grid_size[0] % grid_size[1], p / grid_size[0] / grid_size[1]};
}

FtField compute_ft_field(Size3 grid_size, double step) {
  Generator generator(314159265);
  FtField field(grid_size[0] * grid_size[1] * grid_size[2]);
  for (FtComplex& z : field) z = FtComplex{generator.next(), generator.next()};
  field = compute_ft_dft(field, grid_size, 1);
  for (size_t p = 0; p < field.size(); ++p) {
    for (size_t d = 0; d < 3; ++d) {
      const size_t f = get_ft_point(p, grid_size)[d];
      field[p] *= std::exp(-4e-6 * pi * pi * std::pow(std::min(f, grid_size[d] - f), 2) * step);
    }
  }
  return compute_ft_dft(field, grid_size, -1);
}

const ft::Transform& get_ft_transform(const BenchmarkInstance& instance) {
  return dynamic_cast<ft::Ft&>(*instance.benchmark).get_transform();
}

/// Compares every point of the last field, and its checksum.
void expect_ft_reference_field(Size3 grid_size, const std::string& settings) {
  const auto [nx, ny, nz] = grid_size;
  const std::string arguments =
      fmt::format("--problem nx={} --problem ny={} --problem nz={} --problem iterations=3 {}", nx,
                  ny, nz, settings);
  SCOPED_TRACE(arguments);
  const auto instance = create_initialized_instance(ft::get_descriptor(), arguments);
  instance->benchmark->run();
  const ft::Transform& transform = get_ft_transform(*instance);
  const std::vector<double> field = transform.get_buffers().field.read();
  const FtField expected = compute_ft_field(grid_size, 3);
  const auto point_count = static_cast<double>(expected.size());
  for (size_t p = 0; p < expected.size(); ++p) {
    const auto [i, j, k] = get_ft_point(p, grid_size);
    const size_t offset = transform.get_field_offset({-i % nx, -j % ny, -k % nz});
    ASSERT_LT(std::abs(FtComplex(field[offset], field[offset + transform.get_layout().lane_count]) -
                       expected[p]),
              1e-13 * point_count)
        << p;
  }

  FtComplex sum;
  for (size_t q = 1; q <= 1024; ++q)
    sum += expected[q % nx + nx * (3 * q % ny + ny * (5 * q % nz))];
  expect_close(instance->benchmark->verify().results["checksums"][2],
               {sum.real() / point_count, sum.imag() / point_count}, 1e-13);
}

FOR_EACH_VARIANT(Ft);

TEST_P(Ft, MatchesReferenceValues) {
  const Json expected = load_checkpoints("kernels", "ft");
  const auto instance = create_initialized_instance(ft::get_descriptor(), "S" + variant());
  instance->benchmark->run();
  const ft::Transform& transform = get_ft_transform(*instance);
  const std::vector<double> spectrum = transform.get_buffers().spectrum.read();
  for (const Json& sample : expected["spectrum_samples"]) {
    const size_t offset = transform.get_spectrum_offset(sample["index"]);
    expect_close({spectrum[offset], spectrum[offset + transform.get_layout().lane_count]},
                 sample["value"], 1e-12);
  }
  expect_close(instance->benchmark->verify().results["checksums"], expected["checksums"], 1e-14);
}

TEST_P(Ft, MatchesDirectDftOnDegenerateGrids) {
  for (const Size3 grid_size : {Size3{1, 1, 1}, Size3{2048, 2, 1}, Size3{2, 4, 1024}}) {
    expect_ft_reference_field(grid_size, variant());
  }
}

TEST_P(Ft, MatchesDirectDftOnRandomGrids) {
  std::mt19937 random(2);
  for (const int radix : {4, 8, 16}) {
    Size3 grid_size{2, 2, 2};
    for (int doubling = 0; doubling < 11; ++doubling) grid_size.at(random() % 3) *= 2;
    expect_ft_reference_field(grid_size, fmt::format("--set radix={}{}", radix, variant()));
  }
}

TEST(FtCpuKernels, MatchDirectDftWithBands) {
  // The last stage of a band has a smaller radix than the table's stage at the same span, has the
  // same radix, or is the only stage.
  expect_ft_reference_field({4, 256, 2}, "cpu --set radix=8 --set band_count=8");
  expect_ft_reference_field({2, 32, 16}, "cpu --set radix=4 --set band_count=2");
  expect_ft_reference_field({8, 16, 1}, "cpu --set radix=16 --set lanes=2 --set band_count=4");
}

}  // namespace
}  // namespace npb::test
