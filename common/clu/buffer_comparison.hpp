#pragma once

// How --check-against compares the contents of a buffer on two devices.

#include <optional>
#include <span>
#include <string>

namespace npb::clu {

struct BufferDifference {
  size_t differing_count;
  size_t element_count;
  size_t first_index;
  // The values at first_index.
  std::string tested_value;
  std::string trusted_value;
};

/// The largest magnitude among the finite doubles in `bytes`.
double find_max_magnitude(std::span<const std::byte> bytes);

/// Compares arrays of doubles. Two NaNs are equal, since they mark memory that is not yet written.
std::optional<BufferDifference> compare_doubles(std::span<const std::byte> tested,
                                                std::span<const std::byte> trusted,
                                                double absolute_tolerance);

/// Compares arrays of unsigned integers of `element_size` bytes, which is at most 8.
std::optional<BufferDifference> compare_integers(std::span<const std::byte> tested,
                                                 std::span<const std::byte> trusted,
                                                 size_t element_size);

}  // namespace npb::clu
