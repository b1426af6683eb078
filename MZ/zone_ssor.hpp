#pragma once

#include "MZ/face_exchange.hpp"
#include "MZ/zone_sweeps.hpp"

namespace npb::mz {

/// LU-MZ. A time step is the exchange of faces and then, in each zone, LU's sweeps on the stored
/// residual, the update and a new residual.
class ZoneSsor final : public Benchmark {
 public:
  explicit ZoneSsor(const BenchmarkEnvironment& environment);

  void reset() override;
  void warm_up() override;
  void run() override { enqueue_time_steps(problem_.get_count("iterations")); }
  VerificationResult verify() override;

  [[nodiscard]] const ZoneFields& get_fields() const { return fields_; }
  [[nodiscard]] const FaceExchange& get_exchange() const { return exchange_; }

 private:
  /// Includes the norms of the last residual.
  void enqueue_time_steps(size_t step_count);

  const Problem& problem_;
  comm::Communicator& communicator_;
  ZoneFields fields_;
  FaceExchange exchange_;
  ZoneSweeps sweeps_;
  clu::Buffer<cl_double> integrals_;  ///< one for each zone
  clu::Kernel surface_integral_;
};

}  // namespace npb::mz
