#include "runtime/folder/HostScripts.h"
#include "test/unit/runtime/Support.h"
#include <csignal>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

using namespace wafer;
using namespace wafer::test;
using testing::HasSubstr;

TEST(KernelFolder, ReadsBackWhatItWrote) {
  TemporaryDirectory directory;
  KernelFolder folder{{{"layout.csl", "a"}, {"lib/halo.csl", "b"}}};
  addHostScripts(folder, smallManifest());
  ASSERT_EQ(messageOf(folder.write(directory / "new/heat")), "");
  directory.write("new/heat/u.npy", "data");
  directory.write("new/heat/out/generated.csl", "from cslc");
  EXPECT_EQ(cantFail(KernelFolder::read(directory / "new/heat/")).files,
            folder.files);
  EXPECT_EQ(access((directory / "new/heat/commands.sh").c_str(), X_OK), 0);
  EXPECT_THAT(folder.files["commands.sh"],
              HasSubstr("--arch=wse3 --fabric-dims=10,4 --fabric-offsets=4,1"));
}

TEST(KernelFolder, ReplacesAndDropsOnlyItsOwnFiles) {
  TemporaryDirectory directory;
  cantFail(KernelFolder{{{"pe.csl", "1"}, {"old.csl", "1"}, {"kept.csl", "1"}}}
               .write(directory.path));
  directory.write("kept.csl", "edited");
  directory.write("notes.txt", "mine");
  ASSERT_EQ(messageOf(KernelFolder{{{"pe.csl", "2"}}}.write(directory.path)),
            "");
  EXPECT_EQ(directory.read("pe.csl"), "2");
  EXPECT_FALSE(directory.has("old.csl"));
  EXPECT_EQ(directory.read("kept.csl"), "edited");
  EXPECT_EQ(directory.read("notes.txt"), "mine");
}

TEST(KernelFolder, AForeignFileStopsTheWholeWrite) {
  TemporaryDirectory directory;
  directory.write("run.py", "mine");
  KernelFolder folder{{{"layout.csl", "ours"}, {"run.py", "ours"}}};
  EXPECT_THAT(messageOf(folder.write(directory.path)),
              HasSubstr("run.py': wafercc did not write it"));
  EXPECT_EQ(directory.read("run.py"), "mine");
  EXPECT_FALSE(directory.has("layout.csl"));
}

TEST(KernelFolder, KeepsAnEditedFile) {
  TemporaryDirectory directory;
  cantFail(writeGeneratedFile(directory.path, "pe.csl", "ours"));
  directory.write("pe.csl", "tuned");
  EXPECT_THAT(messageOf(writeGeneratedFile(directory.path, "pe.csl", "ours")),
              HasSubstr("it was edited"));
  EXPECT_EQ(directory.read("pe.csl"), "tuned");
}

TEST(KernelFolder, RefusesANewerRecord) {
  TemporaryDirectory directory;
  directory.write(".wafer-files", "wafer-files 2\n");
  EXPECT_THAT(messageOf(writeGeneratedFile(directory.path, "pe.csl", "")),
              HasSubstr("from a newer wafercc"));
}

TEST(KernelFolder, ParallelWritersShareADirectory) {
  TemporaryDirectory directory;
  std::vector<std::jthread> writers;
  for (const char *name : {"a", "b", "c", "d"})
    writers.emplace_back([&directory, name] {
      for (int round = 0; round < 20; ++round)
        EXPECT_EQ(messageOf(writeGeneratedFile(directory.path, name,
                                               std::to_string(round))),
                  "");
    });
  writers.clear();
  EXPECT_EQ(directory.read("c"), "19");
}

TEST(KernelFolder, DigestSeesNamesAndText) {
  auto digest = [](const char *name, const char *text) {
    return KernelFolder{{{name, text}}}.digest();
  };
  EXPECT_EQ(digest("a", "bc"), digest("a", "bc"));
  EXPECT_NE(digest("a", "bc"), digest("ab", "c"));
  EXPECT_NE(digest("a", "bc"), digest("a", "bd"));
}

TEST(KernelFolder, ChangesNoFileUnlessAllCanBeWritten) {
  TemporaryDirectory directory;
  KernelFolder old{{{"a.csl", "old"}, {"z.csl", "old"}}};
  cantFail(old.write(directory.path));

  // A limit on the size of files stands in for a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  rlimit small{1000, usual.rlim_max};
  auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message = messageOf(
      KernelFolder{{{"a.csl", "new"}, {"z.csl", std::string(2000, 'x')}}}.write(
          directory.path));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(message, HasSubstr("z.csl"));
  EXPECT_EQ(cantFail(KernelFolder::read(directory.path)).files, old.files);
  EXPECT_NE(access((directory / "a.csl.partial0").c_str(), F_OK), 0);
}
