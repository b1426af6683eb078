// The sensors on fixtures, and the power estimate on a simulated device.

#include <random>
#include <thread>

#include "common/core/energy_meter.hpp"
#include "common/telemetry/nvml.hpp"
#include "common/telemetry/sysfs.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// A device that alternates between timed and untimed work, and its energy counter.
struct SimulatedDevice {
  double timed_seconds;
  double untimed_seconds;
  double timed_watts = 600;
  double untimed_watts = 150;
  double step_seconds = 0.1;
  double lag_seconds = 0;
  double range_joules = 0;

  [[nodiscard]] double get_timed_total(double time) const {
    const double cycle = timed_seconds + untimed_seconds;
    const double cycle_count = std::floor(time / cycle);
    return cycle_count * timed_seconds + std::min(time - cycle_count * cycle, timed_seconds);
  }

  [[nodiscard]] double read_joules(double time) const {
    const double step = std::max(0.0, std::floor(time / step_seconds) * step_seconds - lag_seconds);
    const double timed = get_timed_total(step);
    const double joules = timed * timed_watts + (step - timed) * untimed_watts;
    return range_joules == 0 ? joules : std::fmod(joules, range_joules);
  }

  /// Polls every 20 to 25 ms.
  [[nodiscard]] std::optional<double> estimate_watts(double seconds, std::mt19937& random) const {
    telemetry::PowerEstimator estimator({.range_joules = range_joules});
    std::uniform_real_distribution<double> delay(0.020, 0.025);
    double time = 0;
    while ((time += delay(random)) < seconds)
      estimator.add_reading({time, get_timed_total(time), read_joules(time)});
    return estimator.get_mean_watts();
  }
};

TEST(PowerEstimate, IsAccurateOrAbsentForAnyDutyCycle) {
  std::mt19937 random(18);
  const auto draw = [&](double low, double high) {
    return std::exp(std::uniform_real_distribution<double>(std::log(low), std::log(high))(random));
  };
  size_t estimate_count = 0;
  double max_error = 0;
  for (size_t trial = 0; trial < 2000; ++trial) {
    SimulatedDevice device{.timed_seconds = draw(1e-5, 3),
                           .untimed_seconds = draw(1e-6, 1),
                           .timed_watts = draw(100, 700),
                           .step_seconds = trial % 2 == 0 ? 0.1 : 0.001,
                           .lag_seconds = draw(1e-3, 0.07),
                           .range_joules = trial % 3 == 0 ? 500.0 : 0};
    device.untimed_watts = device.timed_watts * draw(0.1, 2);
    const double seconds = draw(1.3, 10);
    const std::optional<double> watts = device.estimate_watts(seconds, random);
    if (device.untimed_seconds < std::min(0.01 * device.timed_seconds, 1e-3)) {
      EXPECT_TRUE(watts) << "trial " << trial;
    }
    if (!watts) continue;
    ++estimate_count;
    max_error = std::max(max_error, std::abs(*watts / device.timed_watts - 1));
  }
  EXPECT_GT(estimate_count, 500);
  EXPECT_LT(max_error, 0.05);
  RecordProperty("estimate_count", std::to_string(estimate_count));
  RecordProperty("max_error", std::to_string(max_error));
}

TEST(PowerEstimate, ExcludesLongUntimedPhasesAndRejectsMixtures) {
  std::mt19937 random(1);
  EXPECT_NEAR(SimulatedDevice({2, 2}).estimate_watts(20, random).value_or(0), 600, 6);
  EXPECT_NEAR(SimulatedDevice({1e-4, 1e-7}).estimate_watts(20, random).value_or(0), 600, 6);
  EXPECT_FALSE(SimulatedDevice({0.01, 0.01}).estimate_watts(20, random));
  EXPECT_FALSE(SimulatedDevice({10, 0}).estimate_watts(0.5, random));
}

TEST(PowerEstimate, SurvivesResetsAndFailedReadsAndIgnoresAStuckCounter) {
  for (const double range_joules : {0.0, 262143.0}) {
    telemetry::PowerEstimator estimator({.range_joules = range_joules});
    telemetry::PowerEstimator stuck({.range_joules = range_joules});
    for (int index = 0; index < 200; ++index) {
      const double time = 0.02 * index;
      const double joules = 2.0 * (index % 120);
      estimator.add_reading({time, time, index == 60 ? std::nullopt : std::optional(joules)});
      stuck.add_reading({time, time, 7});
    }
    EXPECT_NEAR(estimator.get_mean_watts().value_or(0), 100, 1e-6);
    EXPECT_FALSE(stuck.get_mean_watts());
  }
}

TEST(NvmlSensor, MatchesByUuidOrAddressAndReadsWhatTheLibraryHas) {
  const auto find = [](const std::string& uuid, const std::string& pci_address) {
    return telemetry::find_nvml_sensor(NPB_MOCK_NVML, {.uuid = uuid, .pci_address = pci_address});
  };
  const telemetry::Sensor sensor = find("1111", "").value();
  EXPECT_DOUBLE_EQ(sensor.read_joules().value(), 5'000'000.25);
  const telemetry::DeviceState state = sensor.read_state();
  EXPECT_EQ(state.clock_mhz, 1980);
  EXPECT_EQ(state.memory_clock_mhz, 2619);
  EXPECT_FALSE(state.temperature_celsius);
  EXPECT_EQ(state.throttle_reasons,
            (std::set<std::string>{"hardware thermal slowdown", "power cap"}));

  EXPECT_EQ(find("", "0000:3b:00.0").value().id, "0000:3b:00.0");
  EXPECT_FALSE(find("3333", "0001:3b:00.0"));
  EXPECT_FALSE(find("", ""));
  EXPECT_FALSE(find("2222", "")) << "MIG mode";
  EXPECT_FALSE(telemetry::find_nvml_sensor(NPB_MOCK_NVML ".absent", {.uuid = "1111"}));
}

using SysfsSensor = DirectoryTest;

TEST_F(SysfsSensor, ReadsTheHwmonFilesOfTheAddress) {
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon1/name", "i915_gt0\n");
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon1/energy1_input", "1\n");
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon2/energy1_input", "2500000\n");
  write("bus/pci/devices/0001:03:00.0/hwmon/hwmon3/energy1_input", "N/A\n");
  const std::string amd = "bus/pci/devices/0002:c1:00.0/hwmon/hwmon4/";
  write(amd + "power1_average", "300000000\n");
  write(amd + "freq1_input", "1700000000\n");
  write(amd + "temp1_input", "61500\n");
  const auto find = [&](const char* address) {
    return telemetry::find_hwmon_sensor(directory.path(), address);
  };
  EXPECT_DOUBLE_EQ(find("0000:03:00.0").value().read_joules().value(), 2.5);
  EXPECT_FALSE(find("0001:03:00.0").value().read_joules());
  EXPECT_FALSE(find("03:00.0")) << "two domains have this address";
  EXPECT_FALSE(find("0000:04:00.0"));
  EXPECT_FALSE(find(""));

  const telemetry::Sensor sensor = find("c1:00.0").value();
  EXPECT_EQ(sensor.id, "0002:c1:00.0");
  EXPECT_DOUBLE_EQ(sensor.read_state().clock_mhz.value(), 1700);
  EXPECT_DOUBLE_EQ(sensor.read_state().temperature_celsius.value(), 61.5);
  EXPECT_FALSE(sensor.read_state().memory_clock_mhz);
  const auto start_time = std::chrono::steady_clock::now();
  const double start_joules = sensor.read_joules().value();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const double joules = sensor.read_joules().value() - start_joules;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_time;
  EXPECT_GE(joules, 300 * 0.01);
  EXPECT_LE(joules, 300 * elapsed.count());
}

TEST_F(SysfsSensor, ReadsEachPowercapPackageOnce) {
  EXPECT_TRUE(telemetry::find_powercap_sensors(directory.path()).empty());
  for (const auto& [zone, name] :
       std::map<std::string, std::string>{{"intel-rapl:0", "package-0"},
                                          {"intel-rapl:0:0", "core"},
                                          {"intel-rapl:1", "package-1"},
                                          {"intel-rapl:2", "psys"},
                                          {"intel-rapl-mmio:0", "package-0"}}) {
    write("class/powercap/" + zone + "/name", name + '\n');
    write("class/powercap/" + zone + "/energy_uj", "3000000\n");
    write("class/powercap/" + zone + "/max_energy_range_uj", "9000000\n");
  }
  const std::vector<telemetry::Sensor> sensors = telemetry::find_powercap_sensors(directory.path());
  ASSERT_EQ(sensors.size(), 2);
  EXPECT_EQ(sensors[1].id, "package-1");
  EXPECT_DOUBLE_EQ(sensors[1].read_joules().value(), 3);
  EXPECT_DOUBLE_EQ(sensors[1].counter.range_joules, 9);

  write("class/powercap/intel-rapl:1/energy_uj", "");
  EXPECT_TRUE(telemetry::find_powercap_sensors(directory.path()).empty());
}

telemetry::Sensor make_constant_sensor(const std::string& id, double watts) {
  return {"mock", id, [watts, start_time = std::chrono::steady_clock::now()] {
            const std::chrono::duration<double> time =
                std::chrono::steady_clock::now() - start_time;
            return std::optional(watts * time.count());
          }};
}

/// Each part has its list of sensors. The repeats are too short for an estimate.
Report measure_parts(const std::vector<std::vector<telemetry::Sensor>>& sensors) {
  Report first_report;
  comm::run_on_threads(sensors.size(), [&](comm::Transport& transport) {
    comm::Communicator communicator(transport);
    EnergyMeter meter(communicator, sensors[transport.get_rank()]);
    while (transport.get_rank() == 0 && !meter.get_monitor().get_results().at(0).has_advanced)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    meter.run_power_pass([] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }, 0.005,
                         1);
    Report report;
    meter.add_to_report(report);
    if (transport.get_rank() == 0) first_report = std::move(report);
  });
  return first_report;
}

TEST(PartsPower, CountsEachSensorOnce) {
  const telemetry::Sensor first = make_constant_sensor("first", 100);
  const telemetry::Sensor second = make_constant_sensor("second", 300);
  const Report report = measure_parts({{first}, {second}, {first}, {second}});
  ASSERT_TRUE(report.power);
  EXPECT_NEAR(report.power->watts, 400, 40);
  EXPECT_TRUE(report.power->is_from_power_pass);
  EXPECT_EQ(report.telemetry.size(), 2);
}

TEST(PartsPower, IsAbsentIfADeviceIsNotMeasured) {
  const telemetry::Sensor sensor = make_constant_sensor("first", 100);
  EXPECT_FALSE(measure_parts({{sensor}, {}}).power);
  const Report report = measure_parts({{sensor}, {make_constant_sensor("stuck", 0)}});
  EXPECT_FALSE(report.power);
  EXPECT_EQ(report.telemetry.size(), 1);
}

}  // namespace
}  // namespace npb::test
