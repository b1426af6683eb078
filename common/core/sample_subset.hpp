#pragma once

#include "common/core/timings.hpp"

namespace npb {

/// Keeps every n-th value of a sequence. n is the smallest power of two at which they fit.
class SampleSubset {
 public:
  /// `capacity` must be even.
  explicit SampleSubset(size_t capacity) : capacity_(capacity) {}

  void add(double value) {
    if (total_count_++ % stride_ != 0) return;
    if (values_.size() == capacity_) {
      for (size_t index = 0; index < capacity_ / 2; ++index) values_[index] = values_[2 * index];
      values_.resize(capacity_ / 2);
      stride_ *= 2;
    }
    values_.push_back(value);
  }

  [[nodiscard]] const Samples& get_values() const { return values_; }
  [[nodiscard]] size_t get_total_count() const { return total_count_; }

 private:
  size_t capacity_;
  size_t stride_ = 1;
  size_t total_count_ = 0;
  Samples values_;
};

}  // namespace npb
