#pragma once

#include <memory>
#include <string>

#include "MZ/face_exchange.hpp"
#include "common/cfd/line_solver.hpp"

namespace npb::mz {

/// What the two variants of BT-MZ and SP-MZ have in common. A time step is the exchange of faces
/// and then a step of the single-zone solver in each zone.
class ZoneAdi : public Benchmark {
 public:
  void reset() override;
  void warm_up() override { enqueue_time_steps(2); }
  void run() override { enqueue_time_steps(iteration_count_); }
  VerificationResult verify() override;

  [[nodiscard]] const ZoneFields& get_fields() const { return fields_; }
  [[nodiscard]] const FaceExchange& get_exchange() const { return exchange_; }

 protected:
  ZoneAdi(const BenchmarkEnvironment& environment, const cfd::LineSolver& solver,
          bool can_read_adjacent_zones);

 private:
  /// Uploads the variant's own tables.
  virtual void upload_tasks() const = 0;
  /// Leaves the faces of the last step's exchange on the zones' boundaries.
  virtual void enqueue_time_steps(size_t step_count) const = 0;

  size_t iteration_count_;
  ZoneFields fields_;
  FaceExchange exchange_;
};

/// `program_path` is that of the solver's multi-zone program for the CPU variant.
std::unique_ptr<Benchmark> create_cpu_zone_adi(const BenchmarkEnvironment& environment,
                                               const cfd::LineSolver& solver,
                                               const std::string& program_path);

std::unique_ptr<Benchmark> create_gpu_zone_adi(const BenchmarkEnvironment& environment,
                                               const cfd::LineSolver& solver);

}  // namespace npb::mz
