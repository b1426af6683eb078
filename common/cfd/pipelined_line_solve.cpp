#include "common/cfd/pipelined_line_solve.hpp"

#include "common/cfd/kernels/line_pipeline.h"

namespace npb::cfd {

PipelinedLineSolve::PipelinedLineSolve(
    const BenchmarkEnvironment& environment, const FlowField& flow_field, const LineSolver& solver,
    clu::Program& program, const std::function<BatchConfig(size_t row_count)>& configure_batch)
    : flow_field_(flow_field),
      decomposition_(environment.decomposition),
      device_communicator_(environment.device_communicator),
      config_(configure_line_pipeline(environment, flow_field.layout, solver)) {
  // The cost is that of the mean launch. Only the last part runs both passes in one.
  const FieldLayout& layout = flow_field.layout;
  const size_t divisor =
      layout.interior[1] * (decomposition_.get_neighbor(comm::Side::upper) ? 2 : 1);
  const size_t flops = solver.flops_per_point[2] * layout.get_point_count();
  kernels_.reserve(config_.batches.size());
  for (const IndexRange& rows : config_.batches) {
    const BatchConfig batch = configure_batch(rows.count);
    kernels_.push_back(program.declare_kernel(
        "solve_z", batch.group_count,
        {layout.get_solve_traffic() * rows.count / divisor, flops * rows.count / divisor}));
    saved_slot_size_ = std::max(saved_slot_size_, batch.saved_size);
  }
  clu::Context& context = environment.context;
  saved_ = context.declare_buffer<cl_double>("saved batches", saved_slot_size_ * (config_.lag + 1));
  // Without a neighbor, an input stays zero, which is the state at the start of a sweep.
  const size_t row_count = layout.interior[1];
  forward_in_ = context.declare_buffer<cl_double>("received forward states",
                                                  row_count * config_.forward_row_size);
  backward_in_ = context.declare_buffer<cl_double>("received backward states",
                                                   row_count * config_.backward_row_size);
  boundary_out_ = context.declare_buffer<cl_double>(
      "states to send", std::max(forward_in_.size(), backward_in_.size()));
}

void PipelinedLineSolve::process_batch(size_t batch_index, Passes passes) const {
  using comm::Side;
  const IndexRange rows = config_.batches[batch_index];
  const IndexRange forward_range{rows.first * config_.forward_row_size,
                                 rows.count * config_.forward_row_size};
  const IndexRange backward_range{rows.first * config_.backward_row_size,
                                  rows.count * config_.backward_row_size};
  const bool runs_forward = passes != Passes::backward;
  const bool runs_backward = passes != Passes::forward;

  if (const auto source = decomposition_.get_neighbor(runs_forward ? Side::lower : Side::upper)) {
    device_communicator_.receive(*source, runs_forward ? forward_in_ : backward_in_,
                                 runs_forward ? forward_range : backward_range);
  }
  const cl_ulong saved_offset = batch_index % (config_.lag + 1) * saved_slot_size_;
  const PipelineLaunch launch{static_cast<cl_uint>(rows.first), static_cast<cl_uint>(rows.count),
                              cl_uint{runs_forward}, cl_uint{runs_backward}};
  kernels_[batch_index](flow_field_.state, flow_field_.work, saved_, saved_offset, forward_in_,
                        backward_in_, boundary_out_, launch);
  // A send copies its data in queue order, so the next launch may overwrite boundary_out_.
  device_communicator_.send_stage_output(
      decomposition_.get_neighbor(runs_backward ? Side::lower : Side::upper), boundary_out_,
      runs_backward ? backward_range : forward_range);
}

// This cannot deadlock. Sends do not block, and a receive flushes them first. Before the part above
// returns batch k, it needs the forward states up to batch k + its lag. This part's lag is not
// smaller, so it has sent those before it waits for batch k.
void PipelinedLineSolve::solve() const {
  const bool is_last_part = !decomposition_.get_neighbor(comm::Side::upper);
  const size_t batch_count = config_.batches.size();
  for (size_t step = 0; step < batch_count + config_.lag; ++step) {
    if (step < batch_count) process_batch(step, is_last_part ? Passes::both : Passes::forward);
    if (!is_last_part && step >= config_.lag) process_batch(step - config_.lag, Passes::backward);
  }
}

}  // namespace npb::cfd
