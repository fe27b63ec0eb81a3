#include "runtime/KernelLookup.h"
#include "runtime/folder/HostScripts.h"
#include "test/unit/runtime/Support.h"

using namespace wafer;
using namespace wafer::test;
using testing::HasSubstr;

static KernelFolder folderFor(const std::string &signature, int width = 3) {
  Manifest manifest = smallManifest();
  manifest.signature = signature;
  manifest.width = width;
  KernelFolder folder{{{"layout.csl", signature}}};
  addHostScripts(folder, manifest);
  return folder;
}

TEST(KernelLookup, FurtherShapesGetASuffixAndAreFoundAgain) {
  TemporaryDirectory directory;
  for (const char *signature : {"first", "second", "first"})
    cantFail(
        chooseKernel(folderFor(signature), {.emitDirectory = directory.path}));
  EXPECT_EQ(directory.read("heat/layout.csl"), "first");
  EXPECT_EQ(directory.read("heat.second/layout.csl"), "second");
  EXPECT_FALSE(directory.has("heat.first"));

  directory.write("heat.second/layout.csl", "edited");
  KernelSource found = cantFail(
      chooseKernel(folderFor("second"), {.kernelDirectory = directory.path}));
  EXPECT_EQ(found.folder.files["layout.csl"], "edited");
  EXPECT_EQ(found.directory, directory / "heat.second");
}

TEST(KernelLookup, TheFoldersOwnPlanWins) {
  TemporaryDirectory directory;
  cantFail(folderFor("same", 9).write(directory / "heat"));
  EXPECT_EQ(cantFail(chooseKernel(folderFor("same"),
                                  {.kernelDirectory = directory.path}))
                .manifest.width,
            9);
}

TEST(KernelLookup, NamesWhyAFolderWillNotDo) {
  TemporaryDirectory directory;
  auto fault = [&] {
    return messageOf(
        chooseKernel(folderFor("wanted"), {.kernelDirectory = directory.path}));
  };
  EXPECT_THAT(fault(), HasSubstr("heat' is missing"));
  cantFail(folderFor("other").write(directory / "heat"));
  EXPECT_THAT(fault(), HasSubstr("made for another shape"));
  directory.write("heat/manifest.json", R"({"version": 2})");
  EXPECT_THAT(fault(), HasSubstr("format version 2"));
}
