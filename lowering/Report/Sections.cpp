// The text and the tables of one kernel, in the slots of kernel.html.

#include "lowering/Report/Parts.h"
#include "lowering/Specialise/Specialise.h"
#include "lowering/Tiles/Tiles.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace wafer;
using namespace wafer::report;

static constexpr const char *kernelSkeleton =
#include "lowering/Report/kernel.html.inc"
    ;

/// A browser is slow with more.
static constexpr size_t mostListedLines = 3000;

static double percent(double part, double whole) {
  return whole > 0 ? 100 * part / whole : 0;
}

static SmallVector<StringRef> linesOf(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef> lines;
  for (StringRef line : llvm::split(text.rtrim(), '\n'))
    lines.push_back(line.rtrim('\r'));
  return lines;
}

/// The annotated statement, and the sweeps that it calls in the same file.
static Html showSource(const ReportedKernel &kernel, const Findings *findings) {
  constexpr int64_t linesBefore = 4, linesAfter = 2;
  std::set<int64_t> shown;
  std::map<int64_t, double> shares;
  shown.insert(kernel.firstLine);
  for (int64_t number = kernel.firstLine;
       number <= kernel.lastLine && shown.size() < mostListedLines; ++number)
    shown.insert(number);
  for (const Line &line :
       findings ? ArrayRef(findings->lines) : ArrayRef<Line>()) {
    if (line.file != kernel.file)
      continue;
    if (line.isInStep)
      shares[line.number] =
          percent(line.cycles.total(), findings->step().total());
    if (line.number < kernel.firstLine || line.number > kernel.lastLine)
      for (int64_t near = -linesBefore; near <= linesAfter; ++near)
        shown.insert(line.number + near);
  }

  SmallVector<StringRef> lines = linesOf(kernel.text);
  Html listing;
  int64_t previous = 0;
  for (int64_t number : shown) {
    int64_t index = number - kernel.textStartLine;
    if (index < 0 || index >= std::ssize(lines))
      continue;
    if (!listing.empty() && number != previous + 1)
      listing += html("<span class=gap></span>");
    previous = number;
    auto share = shares.find(number);
    listing +=
        share == shares.end()
            ? html("<span data-line={}>{}\n</span>", number,
                   highlight(lines[index]))
            : html("<span data-line={} data-share={}%>{}\n</span>", number,
                   std::llround(share->second), highlight(lines[index]));
  }
  return html("<pre class=source tabindex=0><code>{}</code></pre>", listing);
}

/// Radio buttons, so that the page needs no script.
static Html showTabs(const Twine &group,
                     ArrayRef<std::pair<StringRef, std::string>> texts) {
  Html tabs;
  for (auto [number, named] : llvm::enumerate(texts)) {
    SmallVector<StringRef> lines = linesOf(named.second);
    Html listing;
    for (StringRef line : ArrayRef(lines).take_front(mostListedLines))
      listing += html("{}\n", highlight(line));
    if (lines.size() > mostListedLines)
      listing += html("<i class=c>// And {} more.</i>",
                      counted(double(lines.size() - mostListedLines), "line"));
    std::string id = (group + "-" + Twine(number)).str();
    tabs += html("<input type=radio name={} id={}{}><label for={}>{}</label>"
                 "<pre tabindex=0>{}</pre>",
                 group.str(), id, number == 0 ? " checked" : "", id,
                 named.first, listing);
  }
  return html("<div class=tabs>{}</div>", tabs);
}

static Html showCsl(const ReportedKernel &kernel, StringRef id) {
  std::vector<std::pair<StringRef, std::string>> files;
  for (const auto &[name, text] : kernel.files)
    if (name.ends_with(".csl"))
      files.emplace_back(name, text);
  llvm::sort(files, [](const auto &a, const auto &b) {
    auto rankOf = [](StringRef name) {
      return std::tuple(name != "pe.csl", name != Manifest::layoutFile, name);
    };
    return rankOf(a.first) < rankOf(b.first);
  });
  return showTabs(id + "-csl", files);
}

static std::string describeShape(ArrayRef<int64_t> sizes) {
  return llvm::join(
      llvm::map_range(sizes,
                      [](int64_t size) { return grouped(double(size)); }),
      " × ");
}

/// The extents of the fields together, along each axis.
static SmallVector<int64_t> shapeOf(func::FuncOp kernel) {
  stencil::Box hull;
  for (Type type : kernel.getArgumentTypes())
    if (auto field = dyn_cast<stencil::FieldType>(type)) {
      hull.resize(field.getRank(), stencil::Interval::uniform());
      for (auto [all, own] : llvm::zip(hull, field.getBox()))
        all = all.hull(own);
    }
  return llvm::map_to_vector(hull, [](auto range) { return range.size(); });
}

static std::string describeBlock(const Findings &findings) {
  func::FuncOp kernel = findings.plannedKernel();
  SmallVector<int64_t> shape = shapeOf(kernel), block;
  ArrayRef<int64_t> sources = findings.sourceAxes();
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (sources[axis] >= 0)
      block.push_back(axis < 2 ? findings.lowered.grid.axes[axis].block
                               : shape[axis]);
  return block.empty() ? "1" : describeShape(block);
}

static Html showFigures(const Findings &findings) {
  const Grid &grid = findings.lowered.grid;
  auto figure = [](const Html &value, const Html &meaning) {
    return html("<div><dt>{}</dt><dd>{}</dd></div>", meaning, value);
  };
  SmallVector<int64_t> shape = shapeOf(kernelOf(findings.module));
  Html figures = figure(shape.empty() ? "0" : describeShape(shape),
                        findings.tileCount() > 1
                            ? html("cells, in {} tiles", findings.tileCount())
                            : "cells");
  figures += figure(describeShape({grid.width(), grid.height()}),
                    "PEs of a WSE-" + findings.options.arch.substr(3));
  figures +=
      figure(grouped(findings.step().total()),
             html("cycles{}{}, estimated", findings.hasLoop ? " a step" : "",
                  findings.tileCount() > 1 ? " of a tile" : ""));
  return figures +=
         figure(html("{} KiB", double(findings.lowered.memory.bytes()) / 1024),
                html("of a PE's {} KiB", Target::bytesPerPe / 1024));
}

static Html keyOf(StringRef style, const Html &meaning) {
  return html(R"(<li><span class="key {}"></span>{}</li>)", style, meaning);
}

static Html describeFabric(const Findings &findings) {
  const Grid &grid = findings.lowered.grid;
  Html text =
      html("Each PE holds {} cells of each field{}. ", describeBlock(findings),
           grid.fold ? ", and the PEs form one folded line" : "");
  if (const auto &tiling = findings.lowered.manifest.tiling)
    text += html("The grid streams through in {} overlapped tiles of {} cells, "
                 "{}. ",
                 findings.tileCount(),
                 describeShape(shapeOf(kernelOf(*findings.lowered.source))),
                 tiling->steps == tiles::Tiling::allSteps
                     ? "each visited once"
                     : counted(double(tiling->steps), "step") + " a visit");
  if (*llvm::max_element(findings.reach) == 0)
    text += "No halo is exchanged.";
  else if (grid.hasRadii())
    text += "Neighbours' columns are added in as they arrive, with no buffer.";
  else if (grid.hasGhosts())
    text += "Neighbours' cells land in ghost cells around the block.";
  else
    text += "Neighbours' cells land in a buffer.";
  if (findings.relays)
    text += grid.wraps ? " Distant cells go around the edges."
                       : " Distant cells are passed from PE to PE.";
  return text;
}

static Html showFootprintKeys(const Findings &findings) {
  ArrayRef<int64_t> sources = findings.sourceAxes();
  Html keys = keyOf("centre", "in the result's place");
  if (sources[1] >= 0)
    keys += keyOf("across", html("{} and {} subscripts, across the fabric",
                                 ordinalOf(sources[0]), ordinalOf(sources[1])));
  else if (sources[0] >= 0)
    keys += keyOf("across", html("{} subscript, across the fabric",
                                 ordinalOf(sources[0])));
  if (sources[2] >= 0)
    keys += keyOf("inside",
                  html("{} subscript, within a PE", ordinalOf(sources[2])));
  return keys;
}

static Html showFabricKeys(const Findings &findings) {
  Html keys = keyOf("centre", "one PE");
  if (*llvm::max_element(findings.reach) > 0) {
    keys += keyOf("across", "those that it reads from");
    keys += keyOf("link", "halos");
  }
  if (findings.reduces &&
      findings.lowered.grid.width() * findings.lowered.grid.height() > 1)
    keys += keyOf("link tree", "reductions");
  return keys;
}

static Html segment(StringRef style, double part, double whole,
                    const Html &title) {
  return part > 0
             ? html(R"(<span class="{}" style="width:{}%" title="{}"></span>)",
                    style, percent(part, whole), title)
             : "";
}

static Html showMemory(const Findings &findings) {
  auto program = *findings.lowered.module.get().getOps<csl::ModuleOp>().begin();
  Html bar, rows;
  int64_t used = 0;
  auto add = [&](StringRef style, StringRef name, StringRef kind,
                 int64_t bytes) {
    bar += segment(style, double(bytes), Target::bytesPerPe, name);
    rows += html(R"(<tr><td><span class="key {}"></span>{} <small>{}</small>)"
                 "</td><td>{}</td><td>{}%</td></tr>",
                 style, name, kind, grouped(double(bytes)),
                 percent(double(bytes), Target::bytesPerPe));
    used += bytes;
  };
  int64_t buffers = 0, others = 0;
  for (MemoryUse use : listMemory(program)) {
    const auto &fields = findings.lowered.manifest.fields;
    auto field = llvm::find_if(
        fields, [&](const auto &one) { return one.symbol == use.name; });
    if (field != fields.end())
      add("inside", field->name, field->written ? "" : "read only", use.bytes);
    else if (use.isArray)
      buffers += use.bytes;
    else if (use.name != MemoryTable::code)
      others += use.bytes;
  }
  if (buffers)
    add("across", "buffers and temporaries", "", buffers);
  add("tree", "code", "estimated",
      findings.lowered.memory.bytes() - used - others);
  add("system", MemoryTable::system, "", others);
  add("free", "free", "", Target::bytesPerPe - used);
  return html(
      "<div class=\"bar tall\">{}</div><table><thead><tr><th>Use</th>"
      "<th>Bytes</th><th>Share</th></tr></thead><tbody>{}</tbody></table>",
      bar, rows);
}

static Html showBar(const Html &name, const Html &segments, double cycles) {
  return html("<div class=measure><span>{}</span><div class=bar>{}</div>"
              "<span>{}</span></div>",
              name, segments, grouped(cycles));
}

static Html showParts(const Breakdown &cycles, double scale) {
  Html parts = segment("inside", cycles.arithmetic, scale, "arithmetic");
  parts += segment("across", cycles.messages, scale, "messages");
  return parts += segment("tree", cycles.reductions, scale, "reductions");
}

static Html showCycles(const Findings &findings, StringRef ownFile) {
  constexpr size_t mostLines = 12;
  Breakdown step = findings.step();
  double scale = std::max({step.total(), step.arithmeticLimit, step.linkLimit});
  Html bars =
      showBar(html("<b>{}</b>", findings.hasLoop ? "One step" : "In all"),
              showParts(step, scale), step.total());
  for (auto [name, limit] :
       {std::pair("Arithmetic limit", step.arithmeticLimit),
        {"Link limit", step.linkLimit}})
    bars += showBar(name, segment("system", limit, scale, name), limit);
  if (findings.lines.size() > 1) {
    bars += html("<hr>");
    for (const Line &line : ArrayRef(findings.lines).take_front(mostLines))
      bars +=
          showBar(describeLine(line, ownFile) + (line.isInStep ? "" : ", once"),
                  showParts(line.cycles, std::max(scale, line.cycles.total())),
                  line.cycles.total());
  }
  Html keys = keyOf("inside", "arithmetic " + grouped(step.arithmetic));
  keys += keyOf("across", (findings.lowered.grid.hasRadii()
                               ? "messages, added in as they arrive, "
                               : "messages ") +
                              grouped(step.messages));
  if (step.reductions > 0)
    keys += keyOf("tree", "reductions " + grouped(step.reductions));
  return html("{}<ul class=keys>{}</ul>", bars, keys);
}

static Html explainNoPlan(const ReportedKernel &kernel) {
  if (kernel.unknownSizes.empty())
    return "This statement sweeps over no array, so it stays on the host.";
  return html("The plan depends on <b>{}</b>, which the program learns only "
              "as it runs. To see it here, add <code>sizes({} = 64)</code> to "
              "the pragma, or compile with <code>--wafer-sizes={}=64</code>, "
              "with the values that you expect.",
              llvm::join(kernel.unknownSizes, ", "),
              llvm::join(kernel.unknownSizes, " = 64, "),
              llvm::join(kernel.unknownSizes, "=64,"));
}

Html report::describeKernel(const ReportedKernel &kernel, StringRef id) {
  std::unique_ptr<MLIRContext> context = makeKernelContext();
  OwningOpRef<ModuleOp> module;
  std::optional<Findings> findings;
  if (!kernel.locatedIr.empty())
    module = parseSourceString<ModuleOp>(kernel.locatedIr, context.get());
  if (module)
    findings = Findings::of(*module, loweringOptionsOf(kernel.options));
  Html heading = html("<h2>{}</h2><p class=place>{}:{}</p>", kernel.name,
                      kernel.file, kernel.firstLine);
  if (!findings)
    return html("<article id={}>{}<p class=missing>{}</p><section>"
                "<h3>Source</h3>{}</section></article>",
                id, heading, explainNoPlan(kernel),
                showSource(kernel, nullptr));

  Target target = *Target::named(findings->options.arch);
  const Grid &grid = findings->lowered.grid;
  return fill(kernelSkeleton,
              {{"id", id},
               {"heading", heading},
               {"figures", showFigures(*findings)},
               {"source", showSource(kernel, &*findings)},
               {"footprints", drawFootprints(*findings)},
               {"footprint keys", showFootprintKeys(*findings)},
               {"fabric", drawFabric(*findings)},
               {"fabric keys", showFabricKeys(*findings)},
               {"fabric text", describeFabric(*findings)},
               {"wafer", drawWafer(*findings)},
               {"pes", grouped(double(grid.width() * grid.height()))},
               {"all pes", grouped(double(target.width * target.height))},
               {"memory", showMemory(*findings)},
               {"cycles", showCycles(*findings, kernel.file)},
               {"advice", advise(*findings, kernel.file)},
               {"stages", showTabs(id + "-ir", printStages(*findings))},
               {"csl", showCsl(kernel, id)}});
}
