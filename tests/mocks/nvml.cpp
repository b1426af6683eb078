// A mock of NVIDIA's management library, with two GPUs. The second is in MIG mode. It lacks
// nvmlDeviceGetTemperature, as a library may lack any function.

#include <array>
#include <string_view>

namespace {

constexpr int success = 0;
constexpr int not_found = 6;

struct MockGpu {
  std::string_view uuid;
  std::string_view pci_address;
  unsigned mig_mode;
};

constexpr std::array<MockGpu, 2> gpus{
    {{"GPU-1111", "0000:3b:00.0", 0}, {"GPU-2222", "0000:5e:00.0", 1}}};

int find_gpu(std::string_view MockGpu::*member, const char* key, const MockGpu** handle) {
  for (const MockGpu& gpu : gpus) {
    if (gpu.*member != key) continue;
    *handle = &gpu;
    return success;
  }
  return not_found;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return success; }

int nvmlDeviceGetHandleByUUID(const char* uuid, const MockGpu** handle) {
  return find_gpu(&MockGpu::uuid, uuid, handle);
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* pci_address, const MockGpu** handle) {
  return find_gpu(&MockGpu::pci_address, pci_address, handle);
}

int nvmlDeviceGetMigMode(const MockGpu* gpu, unsigned* current_mode, unsigned* pending_mode) {
  *current_mode = *pending_mode = gpu->mig_mode;
  return success;
}

int nvmlDeviceGetTotalEnergyConsumption(const MockGpu* /*gpu*/, unsigned long long* millijoules) {
  *millijoules = 5'000'000'250;
  return success;
}

int nvmlDeviceGetClockInfo(const MockGpu* /*gpu*/, int clock_type, unsigned* megahertz) {
  *megahertz = std::array{1000U, 1980U, 2619U}.at(clock_type);
  return success;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const MockGpu* /*gpu*/, unsigned long long* mask) {
  *mask = 0x01 | 0x04 | 0x40;  // idle, the power cap and the hardware's thermal slowdown
  return success;
}
}
