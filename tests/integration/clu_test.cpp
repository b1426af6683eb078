#include <future>

#include "common/clu/build_lock.hpp"
#include "common/clu/selection.hpp"
#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

TEST(Check, FailsForNaNAndBeyondTheTolerance) {
  EXPECT_TRUE((Check{"", {3, 4.004}, {3, 4}, 1e-3}.passed()));
  EXPECT_FALSE((Check{"", {3, 4.006}, {3, 4}, 1e-3}.passed()));
  EXPECT_FALSE((Check{"", {NAN}, {1}, 1}.passed()));
  EXPECT_FALSE((Check{"", {INFINITY}, {1}, 1}.passed()));
  EXPECT_TRUE((Check{"", {0}, {0}, 0}.passed()));
  EXPECT_FALSE((Check{"", {1}, {0}, 0}.passed()));
}

TEST(Sources, ExpandEachIncludeOnceHoweverTheFileWasSaved) {
  const TemporaryDirectory directory;
  write_file(directory / "a.cl", "\xEF\xBB\xBF#include \"b.clh\"\r\n #include \"b.clh\"\r\nlast");
  write_file(directory / "b.clh", "#include \"a.cl\"\ninner\n");
  EXPECT_EQ(clu::Sources(directory.path()).assemble("a.cl", {{"N", 3}, {"X", 0.5}}),
            "#define N 3\n#define X (0x1p-1)\n#line 1 \"a.cl\"\n#line 1 \"b.clh\"\n"
            "#line 2 \"b.clh\"\ninner\n#line 2 \"a.cl\"\n#line 3 \"a.cl\"\nlast\n");
}

TEST(BinaryCache, ReturnsWhatWasStoredOrNothing) {
  const TemporaryDirectory directory;
  const clu::BinaryCache cache(directory.path());
  const std::string binary("bin\0ary", 7);
  cache.store("key", binary);
  EXPECT_EQ(cache.load("key"), binary);
  EXPECT_EQ(cache.load("other key"), std::nullopt);

  const auto file = std::filesystem::directory_iterator(directory.path())->path();
  const std::string entry = read_file(file).value();
  for (size_t i = 0; i < entry.size(); ++i) {
    std::string flipped = entry;
    flipped[i] ^= 1;
    for (const std::string& corrupt : {flipped, entry.substr(0, i)}) {
      write_file(file, corrupt);
      EXPECT_EQ(cache.load("key"), std::nullopt) << i;
    }
  }
}

TEST(BinaryCache, IsUsedByABuildAndToleratesAnUnwritableDirectory) {
  const TemporaryDirectory directory;
  clu::Device device = get_default_device();
  device.quirks.needs_binary_cache = true;
  const cl::Context context(device.handle);
  const auto is_built_from_source = [&](const std::filesystem::path& cache_directory) {
    const cl::Program program = clu::compile(context, device, {"a.cl", "kernel void a() {}", ""},
                                             clu::BinaryCache(cache_directory));
    EXPECT_EQ(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), "a");
    return !program.getInfo<CL_PROGRAM_SOURCE>().empty();
  };
  EXPECT_TRUE(is_built_from_source(directory.path()));
  EXPECT_FALSE(is_built_from_source(directory.path()));
  EXPECT_TRUE(is_built_from_source("/dev/null/cache"));
}

TEST(BuildLock, BlocksOnlyTheSameName) {
  using namespace std::chrono_literals;
  const TemporaryDirectory directory;
  const auto acquire_lock = [&](const char* name) {
    const clu::BuildLock lock(directory.path(), name);
  };
  std::optional<clu::BuildLock> held(std::in_place, directory.path(), "a.cl");
  const auto same = std::async(std::launch::async, acquire_lock, "a.cl");
  const auto other = std::async(std::launch::async, acquire_lock, "b.cl");
  EXPECT_EQ(other.wait_for(60s), std::future_status::ready);
  EXPECT_EQ(same.wait_for(100ms), std::future_status::timeout);
  held.reset();
  EXPECT_EQ(same.wait_for(60s), std::future_status::ready);
}

TEST(Context, NamesAnOpenClErrorAndWhatWasBeingDone) {
  clu::Context context(get_default_device(), clu::Sources(NPB_SOURCE_DIR), false);
  context.declare_program("tests/kernel/kernels/probes.cl", {1}, {{"SEED", 1}})
      .declare_kernel("absent", 1);
  const Error error = capture_error([&] { context.build(); });
  EXPECT_EQ(error.status(), ExitStatus::failure);
  EXPECT_TRUE(contains(error.what(), "CL_INVALID_KERNEL_NAME") &&
              contains(error.what(), "creating the kernel absent"))
      << error.what();
}

TEST(Context, RejectsABufferAboveTheMaximumSize) {
  clu::Device device = get_default_device();
  device.max_buffer_size = 1000;
  clu::Context context(device, clu::Sources(), false);
  context.declare_buffer<double>("wide", 126);
  const Error error = capture_error([&] { context.require_fit(); });
  EXPECT_EQ(error.status(), ExitStatus::too_large);
  EXPECT_TRUE(contains(error.what(), "1008 bytes") && contains(error.what(), "1000 bytes"))
      << error.what();
}

}  // namespace
}  // namespace npb::test
