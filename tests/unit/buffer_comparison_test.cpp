#include "common/clu/buffer_comparison.hpp"

#include <random>

#include "tests/support/support.hpp"

namespace npb::test {
namespace {

template <class T>
std::span<const std::byte> get_bytes(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

TEST(BufferComparison, AcceptsRoundingAndEqualSpecialValues) {
  const std::vector<double> expected{-3, NAN, INFINITY, 0};
  EXPECT_EQ(clu::find_max_magnitude(get_bytes(expected)), 3);
  EXPECT_FALSE(clu::compare_doubles(get_bytes<double>({-3.0009, -NAN, INFINITY, -0.0}),
                                    get_bytes(expected), 1e-3));
  for (size_t index = 0; index < expected.size(); ++index) {
    std::vector<double> actual = expected;
    actual[index] = index == 3 ? NAN : -3.0011;
    EXPECT_EQ(
        clu::compare_doubles(get_bytes(actual), get_bytes(expected), 1e-3).value().first_index,
        index);
  }
}

TEST(BufferComparison, FindsTheFirstAndCountsAllChangedIntegers) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<uint16_t> expected(1 + random() % 50);
    std::ranges::generate(expected, random);
    std::vector<uint16_t> actual = expected;
    std::set<size_t> changed_indices;
    for (int i = 0; i < 3; ++i) changed_indices.insert(random() % expected.size());
    for (const size_t index : changed_indices)
      actual[index] ^= static_cast<uint16_t>(1 << random() % 16);

    const clu::BufferDifference difference =
        clu::compare_integers(get_bytes(actual), get_bytes(expected), 2).value();
    EXPECT_EQ(difference.differing_count, changed_indices.size());
    EXPECT_EQ(difference.first_index, *changed_indices.begin());
    EXPECT_EQ(difference.trusted_value, std::to_string(expected[difference.first_index]));
  }
}

}  // namespace
}  // namespace npb::test
