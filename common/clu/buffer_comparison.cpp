#include "common/clu/buffer_comparison.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <cstring>

namespace npb::clu {
namespace {

/// An integer may be narrower than T, and is then little-endian.
template <class T>
T load_element(std::span<const std::byte> bytes, size_t index, size_t element_size = sizeof(T)) {
  T value = 0;
  std::memcpy(&value, &bytes[index * element_size], element_size);
  return value;
}

template <class T, class IsEqual>
std::optional<BufferDifference> compare_elements(std::span<const std::byte> tested,
                                                 std::span<const std::byte> trusted,
                                                 size_t element_size, IsEqual is_equal) {
  std::optional<BufferDifference> difference;
  if (std::memcmp(tested.data(), trusted.data(), tested.size()) == 0) return difference;
  const size_t element_count = tested.size() / element_size;
  for (size_t index = 0; index < element_count; ++index) {
    const T tested_value = load_element<T>(tested, index, element_size);
    const T trusted_value = load_element<T>(trusted, index, element_size);
    if (is_equal(tested_value, trusted_value)) continue;
    if (!difference) {
      difference = {0, element_count, index, fmt::to_string(tested_value),
                    fmt::to_string(trusted_value)};
    }
    ++difference->differing_count;
  }
  return difference;
}

}  // namespace

double find_max_magnitude(std::span<const std::byte> bytes) {
  double max_magnitude = 0;
  for (size_t index = 0; index < bytes.size() / sizeof(double); ++index) {
    const double magnitude = std::abs(load_element<double>(bytes, index));
    if (magnitude > max_magnitude && std::isfinite(magnitude)) max_magnitude = magnitude;
  }
  return max_magnitude;
}

std::optional<BufferDifference> compare_doubles(std::span<const std::byte> tested,
                                                std::span<const std::byte> trusted,
                                                double absolute_tolerance) {
  return compare_elements<double>(tested, trusted, sizeof(double), [&](double left, double right) {
    return left == right || std::abs(left - right) <= absolute_tolerance ||
           (std::isnan(left) && std::isnan(right));
  });
}

std::optional<BufferDifference> compare_integers(std::span<const std::byte> tested,
                                                 std::span<const std::byte> trusted,
                                                 size_t element_size) {
  return compare_elements<uint64_t>(tested, trusted, element_size, std::equal_to{});
}

}  // namespace npb::clu
