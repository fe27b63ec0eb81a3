#include "lowering/ToCsl/Program.h"
#include "dialects/Target/Target.h"
#include "runtime/folder/Manifest.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace wafer;

static constexpr StringLiteral memcpyParams = "memcpy_params",
                               linkParams = "link_params",
                               treeParams = "tree_params",
                               dispatcherName = "resume";

namespace {
struct LibraryFile {
  StringLiteral name, path;
};
} // namespace

/// In the order of `Program::Library`.
static constexpr LibraryFile libraries[] = {{"memcpy", "<memcpy/memcpy>"},
                                            {"timer", "timer.csl"},
                                            {"math", "<math>"},
                                            {"links", "links.csl"},
                                            {"halo", "halo.csl"},
                                            {"reduce", "reduce.csl"},
                                            {"stream", "stream.csl"}};

/// In the order of `Program::HostArray`.
static constexpr const char *hostArrays[] = {Manifest::resultsSymbol,
                                             Manifest::timestampsSymbol,
                                             Manifest::scalarsSymbol};

Program::Program(Operation *kernel, const Grid &grid)
    : grid(grid), loc(kernel->getLoc()) {
  OpBuilder builder(kernel);
  size_t earlier =
      llvm::range_size(kernel->getBlock()->getOps<csl::ModuleOp>());
  module = csl::ModuleOp::create(
      builder, loc, earlier ? "pe_" + std::to_string(earlier) : "pe");
  module.getRegion().emplaceBlock();
  layout = csl::LayoutOp::create(builder, loc, module.getSymName(),
                                 grid.width(), grid.height(), grid.fold != 0,
                                 DenseI64ArrayAttr(), grid.wraps);
  // Cells from a side travel the opposite way.
  if (auto [west, east, north, south] = grid.radii; grid.hasRadii())
    layout.setRadii(ArrayRef<int64_t>{east, west, south, north});
  layout.getRegion().emplaceBlock();

  // Ours are claimed first, so that a user's array of the same name gives way.
  for (StringRef name : std::initializer_list<StringRef>{
           entryName, memcpyParams, linkParams, treeParams, dispatcherName})
    names.claim(name);
  for (StringRef name : hostArrays)
    names.claim(name);
  names.claim(taskIdOf(dispatcherName));
  for (const LibraryFile &library : libraries)
    names.claim(library.name);
  builder = atEnd();
  for (StringRef name : {memcpyParams, linkParams})
    csl::ParamOp::create(builder, loc, name, TypeAttr());
}

StringRef Program::use(Library library) {
  auto [name, path] = libraries[unsigned(library)];
  if (module.lookupSymbol(name))
    return name;
  Builder attrs(loc.getContext());
  auto reference = [&](StringRef symbol) {
    return FlatSymbolRefAttr::get(loc.getContext(), symbol);
  };
  Attribute parameters;
  StringAttr initializer;
  if (library == Library::Memcpy) {
    parameters = reference(memcpyParams);
  } else if (library == Library::Links) {
    parameters = reference(linkParams);
    initializer = attrs.getStringAttr("connect_all");
  } else if (library == Library::Reduce) {
    OpBuilder builder = atEnd();
    csl::ParamOp::create(builder, loc, treeParams, TypeAttr());
    parameters = attrs.getDictionaryAttr(
        attrs.getNamedAttr(treeParams, reference(treeParams)));
    initializer = attrs.getStringAttr("connect_all");
  } else if (library == Library::Stream) {
    use(Library::Links);
    parameters = attrs.getDictionaryAttr(
        attrs.getNamedAttr(linkParams, reference(linkParams)));
  } else if (library == Library::Halo) {
    use(Library::Links);
    parameters = attrs.getDictionaryAttr(
        {attrs.getNamedAttr(linkParams, reference(linkParams)),
         attrs.getNamedAttr("done", reference(dispatcher()))});
  }
  OpBuilder builder = atEnd();
  csl::ImportOp::create(builder, loc, name, path, parameters, initializer);
  return name;
}

Value Program::call(OpBuilder &builder, Location at, Library library,
                    const Twine &member, ValueRange arguments, Type result) {
  return csl::MemberCallOp::create(builder, at, result, use(library),
                                   member.str(), arguments)
      .getResult();
}

StringRef Program::dispatcher() {
  if (!module.lookupSymbol(dispatcherName)) {
    OpBuilder builder = atEnd();
    auto task = csl::TaskOp::create(builder, loc, dispatcherName,
                                    Target::dispatcherTaskId);
    builder.createBlock(&task.getBody());
    csl::ReturnOp::create(builder, loc);
  }
  return dispatcherName;
}

csl::VarOp Program::declare(HostArray which, Type element, int64_t length) {
  OpBuilder builder = atEnd();
  auto array = csl::VarOp::create(builder, loc, hostArrays[unsigned(which)],
                                  element, builder.getI64IntegerAttr(length));
  exportSymbol(array.getSymName());
  return array;
}

csl::VarOp Program::declareArray(const Twine &wish, Type element,
                                 int64_t length) {
  OpBuilder builder = atEnd();
  return csl::VarOp::create(builder, loc, names.claim(wish), element,
                            builder.getI64IntegerAttr(length));
}

void Program::exportSymbol(StringRef name) {
  OpBuilder builder = atEnd();
  csl::ExportOp::create(builder, loc, name);
}

csl::WindowOp Program::parametersOf(csl_stencil::WindowOp window) {
  size_t axis = window.getAxis();
  int64_t lower = int64_t(window.getLower()) - grid.axes[axis].origin;
  int64_t upper = int64_t(window.getUpper()) - grid.axes[axis].origin;
  csl::WindowOp &parameters = windows[{int64_t(axis), lower, upper}];
  if (parameters)
    return parameters;

  std::string stem = llvm::formatv("{0}_{1}_to_{2}", "xy"[axis], lower, upper);
  std::string start = names.claim(stem + "_start");
  std::string count = names.claim(stem + "_count");
  OpBuilder builder = atEnd();
  for (StringRef name : {start, count})
    csl::ParamOp::create(builder, loc, name,
                         TypeAttr::get(builder.getIndexType()));
  builder.setInsertionPointToEnd(layout.getBody());
  return parameters =
             csl::WindowOp::create(builder, loc, start, count, axis, lower,
                                   upper, grid.axes[axis].block);
}
