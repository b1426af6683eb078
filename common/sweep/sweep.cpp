#include "common/sweep/sweep.hpp"

#include <deque>
#include <iostream>

#include "common/cli/command.hpp"
#include "common/comm/launcher.hpp"
#include "common/core/progress.hpp"
#include "common/report/documents.hpp"
#include "common/report/json_reader.hpp"
#include "common/report/load_runs.hpp"
#include "common/sweep/device_query.hpp"
#include "common/sweep/stored_run.hpp"
#include "common/sweep/sweep_directory.hpp"
#include "common/sweep/sweep_run.hpp"

namespace npb {
namespace {

/// Every rank would sweep on its own, and each benchmark would try to join the others.
void reject_launcher(const SweepOptions& options) {
  const std::optional<comm::Launcher> launcher = comm::detect_launcher();
  const ParsedJson no_devices{{"host", ""}, {"requests", {{"cpu", ""}}}};
  if (!launcher ||
      SweepRun(options, {options.benchmarks.at(0), "S", "cpu"}, no_devices).skips_mpi())
    return;
  throw Error(ExitStatus::bad_input,
              "a sweep cannot be one of several MPI ranks ({} is set). Start it without the "
              "launcher, and pass it --launcher 'mpirun -np {{ranks}}' --ranks 2. "
              "Inside an srun shell, or with an --out for each task, add '-- --parts 1'",
              launcher->variable);
}

/// The runs whose processes start together: one, or with --concurrent one for each device.
using RunGroup = std::vector<SweepRun*>;
/// The groups whose processes are interleaved.
using Batch = std::deque<RunGroup>;

class Sweep {
 public:
  Sweep(const SweepOptions& options, const std::vector<const BenchmarkDescriptor*>& registry)
      : options_(options),
        registry_(registry),
        catalog_(registry),
        // A launched process needs the directory. Otherwise bad arguments must not create it.
        directory_(options.launcher.empty()
                       ? std::nullopt
                       : std::make_optional<SweepDirectory>(options.output_directory)),
        devices_(query_devices(options, runner_)),
        runs_(list_runs()) {
    if (options.is_concurrent) require_distinct_devices();
    for (const SweepRun& run : runs_) reject_trace_over_result(run.get_trace_path());
    if (!directory_) directory_.emplace(options.output_directory);
    if (options.device_requests.empty()) remove_absent_device_types();
    if (runs_.size() > 1) std::ranges::for_each(runs_, &SweepRun::make_trace_path_unique);
  }

  ExitStatus execute() {
    try {
      options_.overwrite ? move_stale_runs() : require_reusable_runs();
      for (const Batch& batch : list_batches()) execute_batch(batch);
    } catch (const std::exception& error) {
      const auto* known = dynamic_cast<const Error*>(&error);
      if (known != nullptr && known->status() == ExitStatus::interrupted) {
        throw Error(ExitStatus::interrupted, "interrupted; the same command{} resumes",
                    options_.overwrite ? " without --overwrite" : "");
      }
      for (const SweepRun& run : runs_) {
        if (!finished_stems_.contains(run.get_stem())) directory_->restore(run.get_stem());
      }
      throw;
    }
    print_summary();
    if (result_paths_.empty()) throw Error(ExitStatus::verification_failed, "nothing ran");
    return failure_count_ == 0 ? ExitStatus::success : ExitStatus::verification_failed;
  }

 private:
  [[nodiscard]] std::vector<SweepRun> list_runs() const {
    std::vector<SweepRun> runs;
    for (const std::string& request : expand_device_requests(options_, devices_)) {
      for (const std::string& class_name : options_.class_names) {
        for (const BenchmarkDescriptor* descriptor : options_.benchmarks) {
          for (const size_t rank_count :
               options_.rank_counts.empty() ? std::vector<size_t>{0} : options_.rank_counts)
            runs.emplace_back(options_, SweepPoint{descriptor, class_name, request, rank_count},
                              devices_);
        }
      }
    }
    return runs;
  }

  /// An absent type is not swept by default, but its earlier runs must not pass for current ones.
  void remove_absent_device_types() {
    std::erase_if(runs_, [&](const SweepRun& run) {
      return run.get_identity().at("devices").empty() &&
             directory_->find_result(run.get_stem()).empty();
    });
    if (runs_.empty()) {
      throw Error(ExitStatus::no_device, "{}",
                  devices_.at("requests").at("cpu").get<std::string>());
    }
  }

  void reject_trace_over_result(const std::filesystem::path& path) const {
    if (is_sweep_stem(path.stem()) &&
        would_overwrite(path, options_.output_directory / path.filename())) {
      throw Error(ExitStatus::bad_input, "--trace '{}' has the name of a run's file in --out",
                  path.string());
    }
  }

  void require_distinct_devices() const {
    std::map<size_t, std::string> requests_by_index;
    for (const SweepRun& run : runs_) {
      const std::string& request = run.get_point().device_request;
      for (const size_t index : list_device_indices(run)) {
        const std::string& other = requests_by_index.emplace(index, request).first->second;
        if (other == request) continue;
        throw Error(ExitStatus::bad_input, "with --concurrent, '{}' and '{}' would share device {}",
                    other, request, index);
      }
    }
  }

  static std::vector<size_t> list_device_indices(const SweepRun& run) {
    const Json& devices = run.get_identity().at("devices");
    std::vector<size_t> indices(devices.size());
    std::transform(devices.begin(), devices.end(), indices.begin(),
                   [](const Json& device) { return device.at("index").get<size_t>(); });
    return indices;
  }

  /// A batch has the runs of one class and, unless the devices run concurrently, of one device.
  std::vector<Batch> list_batches() {
    std::vector<Batch> batches;
    std::map<std::string, size_t> batch_indices;
    for (SweepRun& run : runs_) {
      const SweepPoint& point = run.get_point();
      const std::string key =
          point.class_name + (options_.is_concurrent ? "" : ' ' + point.device_request);
      if (batch_indices.emplace(key, batches.size()).second) batches.emplace_back();
      Batch& batch = batches.at(batch_indices.at(key));
      const auto group = std::ranges::find_if(batch, [&](const RunGroup& other) {
        return options_.is_concurrent && other.front()->get_point().descriptor == point.descriptor;
      });
      group == batch.end() ? batch.push_back({&run}) : group->push_back(&run);
    }
    return batches;
  }

  [[nodiscard]] std::string find_conflict(const SweepRun& run) const {
    const std::filesystem::path path = directory_->find_result(run.get_stem());
    return path.empty() ? "" : find_identity_difference(path, run.get_identity());
  }

  void require_reusable_runs() const {
    for (const SweepRun& run : runs_) {
      if (const std::string conflict = find_conflict(run); !conflict.empty()) {
        throw Error(ExitStatus::bad_input,
                    "cannot resume with {}: {}. Pass --overwrite to replace such runs, or choose "
                    "another --out",
                    directory_->find_result(run.get_stem()).string(), conflict);
      }
    }
    // The run of a device that has vanished must not pass for a current one.
    if (std::ranges::count(options_.device_requests, each_device_request) == 0) return;
    for (const std::string& stem : list_outdated_stems()) {
      if (!parse_number<size_t>(split(stem, ".").at(2))) continue;
      throw Error(
          ExitStatus::bad_input,
          "cannot resume with {}: it is from another host, device, driver or version, or has other "
          "options. Pass --overwrite to replace such runs, or choose another --out",
          directory_->find_result(stem).string());
    }
  }

  [[nodiscard]] std::set<std::string> list_outdated_stems() const {
    std::set<std::string> stems = directory_->list_stems();
    std::erase_if(stems, [&](const std::string& stem) {
      return !is_sweep_stem(stem) ||
             !is_outdated(directory_->find_result(stem), runs_.front().get_identity(),
                          devices_.at("devices"));
    });
    return stems;
  }

  /// This comes first, so that an interrupted sweep leaves nothing stale either.
  void move_stale_runs() {
    for (const SweepRun& run : runs_) directory_->move_to_stale(run.get_stem());
    for (const std::string& stem : list_outdated_stems()) directory_->move_to_stale(stem);
  }

  [[nodiscard]] bool is_sweep_stem(const std::string& stem) const {
    const std::vector<std::string> tokens = split(stem, ".");
    return (tokens.size() == 3 || (tokens.size() == 4 && tokens[3].starts_with("np"))) &&
           std::ranges::count(registry_, to_upper(tokens[0]), &BenchmarkDescriptor::name) != 0;
  }

  /// The runs take turns, a process at a time. A machine's speed drifts over seconds, and this way
  /// a slow period affects a few processes of every run and not all the processes of one.
  void execute_batch(Batch batch) {
    for (RunGroup& group : batch)
      std::erase_if(group, [&](const SweepRun* run) { return finish_without_process(*run); });
    for (; !batch.empty(); batch.pop_front()) {
      const RunGroup& group = batch.front();
      if (group.empty()) continue;
      std::vector<SubprocessResult> processes = run_processes(group);
      RunGroup unfinished;
      for (size_t index = 0; index < group.size(); ++index) {
        if (!store_process(*group[index], std::move(processes[index])))
          unfinished.push_back(group[index]);
      }
      batch.push_back(unfinished);
    }
  }

  /// Returns true for a run that is stored already or cannot start.
  bool finish_without_process(const SweepRun& run) {
    // An interrupted burn-in starts again. Its report is deleted only once the new one has passed.
    if (const std::string path = directory_->find_result(run.get_stem());
        !path.empty() && load_runs({path}, catalog_).runs.at(0).get_status() == interrupted_status)
      directory_->move_to_stale(run.get_stem());
    if (!directory_->find_result(run.get_stem()).empty()) {
      finish_run(run, record_stored_result(run) + " (kept from before)");
    } else if (!run.get_skip_reason().empty()) {
      skip_run(run, run.get_skip_reason());
    }
    return finished_stems_.contains(run.get_stem());
  }

  std::vector<SubprocessResult> run_processes(const RunGroup& group) {
    const Progress progress;
    progress.show(
        fmt::format("{}{}: running", group.front()->get_name(),
                    group.size() == 1 ? "" : fmt::format(" and {} more", group.size() - 1)));
    std::vector<std::vector<std::string>> commands(group.size());
    std::ranges::transform(group, commands.begin(), &SweepRun::prepare_next_command);
    try {
      return runner_.run(commands, group.front()->get_timeout_seconds());
    } catch (const SubprocessInterruption& interruption) {
      for (size_t index = 0; index < group.size(); ++index) {
        if (const auto result = group[index]->make_interrupted_result(interruption.results[index]))
          directory_->store(group[index]->get_stem(), result->extension, result->contents,
                            result->log);
      }
      throw;
    }
  }

  /// Returns whether the run is finished.
  bool store_process(SweepRun& run, SubprocessResult process) {
    const SweepRun::Result result = run.add_process(std::move(process));
    if (!result.skip_reason.empty()) {
      skip_run(run, result.skip_reason);
      return true;
    }
    directory_->store(run.get_stem(), result.extension, result.contents, result.log);
    if (run.needs_another_process()) return false;
    finish_run(run, record_stored_result(run));
    return true;
  }

  void skip_run(const SweepRun& run, const std::string& reason) {
    notes_.push_back(fmt::format("Skipped {}: {}", run.get_name(), reason));
    finish_run(run, "skipped");
  }

  /// Adds the run's file to the summary, and returns its status.
  std::string record_stored_result(const SweepRun& run) {
    const std::string& path = result_paths_.emplace_back(directory_->find_result(run.get_stem()));
    const Run stored = load_runs({path}, catalog_).runs.at(0);
    if (!stored.has_failed()) {
      directory_->remove_stale_run(run.get_stem());
      return stored.get_status();
    }
    ++failure_count_;
    notes_.push_back(fmt::format("FAILED {}: see {}.log", run.get_name(),
                                 (options_.output_directory / run.get_stem()).string()));
    return "FAILED";
  }

  void finish_run(const SweepRun& run, const std::string& status) {
    finished_stems_.insert(run.get_stem());
    std::cerr << fmt::format("[{}/{}] {}: {}\n", finished_stems_.size(), runs_.size(),
                             run.get_name(), status);
  }

  void print_summary() const {
    Document document;
    if (!result_paths_.empty())
      document = make_runs_document(load_runs(result_paths_, catalog_).runs);
    document.footer = notes_;
    if (!directory_->get_stale_stems().empty()) {
      document.footer.push_back(
          fmt::format("Moved stale runs to {}: {}",
                      (options_.output_directory / SweepDirectory::stale_directory_name).string(),
                      fmt::join(directory_->get_stale_stems(), " ")));
    }
    print(render(document, Format::table));
  }

  const SweepOptions& options_;
  const std::vector<const BenchmarkDescriptor*>& registry_;
  Catalog catalog_;
  SubprocessRunner runner_;
  std::optional<SweepDirectory> directory_;
  ParsedJson devices_;
  std::vector<SweepRun> runs_;
  std::set<std::string> finished_stems_;
  std::vector<std::string> result_paths_;
  std::vector<std::string> notes_;
  size_t failure_count_ = 0;
};

}  // namespace

ExitStatus run_sweep(const SweepOptions& options,
                     const std::vector<const BenchmarkDescriptor*>& registry) {
  reject_launcher(options);
  return Sweep(options, registry).execute();
}

}  // namespace npb
