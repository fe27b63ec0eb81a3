#include "runtime/backends/ChildProcess.h"
#include "test/unit/runtime/Support.h"

using namespace wafer;
using namespace wafer::test;
using testing::EndsWith;
using testing::HasSubstr;

static std::unique_ptr<ChildProcess> shell(const std::string &script) {
  return cantFail(ChildProcess::start({"/bin/sh", "-c", script}, "/"));
}

TEST(ChildProcess, FindsAnswersAmongOtherOutput) {
  auto child = shell("read word; echo noise >&2; echo \"> $word in $(pwd)\"");
  child->send("hello\n");
  EXPECT_EQ(child->receiveAfter("> "), "hello in /");
  EXPECT_EQ(child->receiveAfter("> "), std::nullopt);
  EXPECT_EQ(messageOf(child->finish()), "");
}

TEST(ChildProcess, AFailureCarriesTheOutput) {
  EXPECT_EQ(messageOf(shell("echo one; printf two >&2; exit 3")->finish()),
            "sh exited with status 3. Its output:\none\ntwo");
}

TEST(ChildProcess, WritingToADeadChildIsSurvived) {
  auto child = shell("kill -9 $$");
  EXPECT_EQ(child->receiveAfter("> "), std::nullopt);
  child->send(std::string(1 << 20, 'x'));
  EXPECT_THAT(messageOf(child->finish()), HasSubstr("killed by signal 9"));
}

TEST(ChildProcess, KeepsTheEndOfLongOutput) {
  std::string message = messageOf(shell("seq 100000; exit 1")->finish());
  EXPECT_THAT(message, EndsWith("\n100000"));
  EXPECT_LT(message.size(), 40000u);
}

TEST(ChildProcess, AMissingProgramIsNamed) {
  EXPECT_THAT(messageOf(ChildProcess::start({"/no/such/cslc"}, "/")),
              HasSubstr("cannot start '/no/such/cslc': No such file"));
}
