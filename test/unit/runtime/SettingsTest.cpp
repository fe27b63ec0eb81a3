#include "runtime/Settings.h"
#include "test/unit/runtime/Support.h"

using namespace wafer;
using namespace wafer::test;
using testing::HasSubstr;

static llvm::Expected<Settings>
parse(const std::map<std::string, std::string> &variables) {
  return Settings::parse([&](const char *name) {
    auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second.c_str();
  });
}

TEST(Settings, EmptyMeansUnset) {
  Settings settings =
      cantFail(parse({{"WAFER_BACKEND", ""}, {"WAFER_FABRIC", ""}}));
  EXPECT_EQ(settings.backend, Settings::Backend::Sim);
  EXPECT_FALSE(settings.fabric || settings.verify ||
               settings.simulation.shuffleSeed);
}

TEST(Settings, ReadsEveryVariable) {
  Settings settings = cantFail(parse({{"WAFER_BACKEND", "sdk"},
                                      {"WAFER_CMADDR", "system:9000"},
                                      {"WAFER_FABRIC", "64x32"},
                                      {"WAFER_BLOCK", "3x2"},
                                      {"WAFER_VERIFY", "1"},
                                      {"WAFER_STRICT", "0"},
                                      {"WAFER_EMIT", "a b"},
                                      {"WAFER_KERNEL_DIR", "kernels"},
                                      {"WAFER_STATS", "stats"},
                                      {"WAFER_SHUFFLE", "0"},
                                      {"WAFER_THREADS", "3"},
                                      {"WAFER_MAX_CYCLES", "1000"},
                                      {"WAFER_TRACE_PES", "1,2,3,4"},
                                      {"HOME", "/home/user"}}));
  EXPECT_EQ(settings.backend, Settings::Backend::Sdk);
  EXPECT_EQ(settings.systemAddress, "system:9000");
  EXPECT_EQ(settings.fabric, (Settings::Pair{64, 32}));
  EXPECT_EQ(settings.block, (Settings::Pair{3, 2}));
  EXPECT_TRUE(settings.verify);
  EXPECT_FALSE(settings.strict);
  EXPECT_EQ(settings.emitDirectory, "a b");
  EXPECT_EQ(settings.kernelDirectory, "kernels");
  EXPECT_EQ(settings.statsFile, "stats");
  EXPECT_EQ(settings.simulation.shuffleSeed, 0u);
  EXPECT_EQ(settings.simulation.threads, 3u);
  EXPECT_EQ(settings.simulation.maxCycles, 1000u);
  EXPECT_THAT(settings.simulation.tracedPes, testing::FieldsAre(1, 2, 3, 4));
  EXPECT_EQ(settings.cacheDirectory, "/home/user/.cache/wafer");
}

TEST(Settings, ABadValueListsTheGoodOnes) {
  EXPECT_EQ(messageOf(parse({{"WAFER_BACKEND", "gpu"}})),
            "WAFER_BACKEND=gpu is not valid: use sim, sdk or host");
  EXPECT_THAT(messageOf(parse({{"WAFER_VERIFY", "yes"}})),
              HasSubstr("use 0 or 1"));
  EXPECT_THAT(messageOf(parse({{"WAFER_SHUFFLE", "-1"}})),
              HasSubstr("an integer"));
  for (const char *name : {"WAFER_THREADS", "WAFER_MAX_CYCLES"})
    for (const char *value : {"0", "-1", "many", "99999999999999999999"})
      EXPECT_THAT(messageOf(parse({{name, value}})),
                  HasSubstr("use an integer from 1 to"));
  for (const char *value : {"1", "1,2,3", "0,0,0,1", "4x4", "1,2,"})
    EXPECT_THAT(messageOf(parse({{"WAFER_TRACE_PES", value}})),
                HasSubstr("X,Y,W,H"));
  EXPECT_THAT(
      messageOf(parse({{"WAFER_TRACE", "t"}, {"WAFER_BACKEND", "sdk"}})),
      HasSubstr("needs the built-in simulator"));
  for (const char *value : {"8", "0x4", "4x-1", "2x2x2", "99999999999x1"})
    EXPECT_THAT(messageOf(parse({{"WAFER_FABRIC", value}})),
                HasSubstr("use WxH"));
  for (const char *value : {"system", ":1", "a:70000", "a:1,", "a:1, b:2"})
    EXPECT_THAT(messageOf(parse({{"WAFER_CMADDR", value}})),
                HasSubstr("use HOST:PORT"));
}

TEST(Settings, OnlyASlipIsTakenForMisspelt) {
  EXPECT_STREQ(Settings::findMisspelt("WAFER_STRCIT"), "WAFER_STRICT");
  EXPECT_STREQ(Settings::findMisspelt("WAFER_THREAD"), "WAFER_THREADS");
  EXPECT_STREQ(Settings::findMisspelt("WAFER_cache"), "WAFER_CACHE");
  for (const char *name : {"WAFER_TRACE", "WAFER_STEPS", "WAFER_SDK", "HOMES"})
    EXPECT_EQ(Settings::findMisspelt(name), nullptr) << name;
}

TEST(Settings, EachMpiRankWritesItsOwnTrace) {
  EXPECT_EQ(cantFail(parse({{"WAFER_TRACE", "trace"}, {"PMI_RANK", "2"}}))
                .simulation.traceFile,
            "trace.2");
}

TEST(Settings, EachMpiRankTakesItsOwnSystem) {
  EXPECT_EQ(cantFail(parse({{"WAFER_CMADDR", "a:1,b:2"},
                            {"OMPI_COMM_WORLD_RANK", "1"}}))
                .systemAddress,
            "b:2");
  EXPECT_THAT(messageOf(parse({{"WAFER_CMADDR", "a:1"}, {"PMI_RANK", "1"}})),
              HasSubstr("rank 1 has none"));
}
