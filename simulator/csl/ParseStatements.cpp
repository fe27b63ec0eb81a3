// Declarations, statements and control flow.

#include "simulator/csl/Parser.h"

namespace wafer::sim {

void Parser::parseFile() {
  while (peek().kind != Token::End) {
    if (accept(";"))
      continue;
    const Node *node = parseDeclaration();
    unsigned index = tree.declarations.size();
    if (!node->text.empty() &&
        !tree.globals.try_emplace(node->text.data(), index).second)
      fail(node->location, "redeclaration of '" + node->text + "'");
    tree.declarations.push_back(node);
  }
}

const Node *Parser::parseDeclaration() {
  if (at("comptime") || at("layout")) {
    Node *node = start(at("layout") ? Layout : Comptime);
    ++position;
    return add(node, parseBlock());
  }
  accept("export");
  if (at("const") || at("var") || at("param"))
    return parseVariable();
  bool isInline = accept("inline");
  bool isTask = accept("task");
  if (!isTask && !accept("fn"))
    expected("a declaration");
  Node *node = startNamed(Function);
  node->isInline = isInline;
  add(node, parseSignature(isTask));
  for (const Node *parameter : (*node)[0].from(1))
    if (parameter->text.empty())
      fail(parameter->location, "a parameter needs a name");
  skipLinkage();
  return add(node, parseBlock());
}

/// ELF names and sections mean nothing here.
void Parser::skipLinkage() {
  while (accept("linkname") || accept("linksection"))
    parseParenthesized();
}

const Node *Parser::parseVariable() {
  bool isComptime = accept("comptime");
  StringRef keyword = tokens[position++].text;
  Node *node = startNamed(Variable);
  node->isComptime = isComptime;
  node->isConst = keyword != "var";
  node->isParam = keyword == "param";
  add(node, accept(":") ? parseType() : nullptr);
  skipLinkage();
  add(node, accept("align") ? parseParenthesized() : nullptr);
  skipLinkage();
  add(node, accept("=") ? parseExpression() : nullptr);
  if (!node->children[2] && !node->isParam &&
      (node->isConst || !node->children[0]))
    expected("'='");
  expect(";");
  return node;
}

const Node *Parser::parseSignature(bool isTask) {
  Node *node = start(FunctionType, {nullptr});
  node->isTask = isTask;
  expect("(");
  parseList(node, ")", [&] {
    bool isComptime = accept("comptime");
    Node *field = at(":", 1) ? startNamed(Field) : start(Field);
    field->isComptime = isComptime;
    accept(":");
    return add(field, parseType());
  });
  skipLinkage();
  node->children[0] = parseType();
  return node;
}

Node *Parser::parseBlock() {
  auto nested = nest();
  Node *node = start(Block);
  expect("{");
  while (!accept("}"))
    if (!accept(";"))
      add(node, parseStatement());
  return node;
}

bool Parser::atControlFlow() const {
  if (peek().kind == Token::Name && at(":", 1))
    return at("{", 2) || at("for", 2) || at("while", 2) || at("inline", 2);
  return at("{") || at("if") || at("while") || at("for") || at("inline") ||
         at("switch");
}

const Node *Parser::parseStatement() {
  size_t skip = at("comptime");
  if (at("const", skip) || at("var", skip))
    return parseVariable();
  Node *comptime = skip ? start(Comptime) : nullptr;
  position += skip;
  bool isControlFlow = atControlFlow();
  const Node *node = parseBranch();
  if (!isControlFlow || tokens[position - 1].text != "}")
    expect(";");
  return comptime ? add(comptime, node) : node;
}

/// What follows a block is not an operator on it.
const Node *Parser::parseBranch() {
  return atControlFlow() ? parseControlFlow() : parseAssignment();
}

const Node *Parser::parseControlFlow() {
  auto nested = nest();
  StringRef label;
  if (peek().kind == Token::Name) {
    label = expectName();
    expect(":");
  }
  bool isInline = accept("inline");
  if (isInline && at("while"))
    fail(peek().location, "CSL has no 'inline while'; use 'inline for'");
  Node *node = isInline || at("for") ? parseFor()
               : at("while")         ? parseWhile()
               : at("if")            ? parseIf()
               : at("switch")        ? parseSwitch()
                                     : parseBlock();
  node->text = label;
  node->isInline = isInline;
  return node;
}

Node *Parser::parseIf() {
  Node *node = start(If);
  expect("if");
  add(node, parseParenthesized());
  add(node, parseBranch());
  return add(node, accept("else") ? parseBranch() : nullptr);
}

Node *Parser::parseWhile() {
  Node *node = start(While);
  expect("while");
  add(node, parseParenthesized());
  const Node *step = nullptr;
  if (accept(":")) {
    expect("(");
    step = parseBranch();
    expect(")");
  }
  add(node, step);
  return add(node, parseBranch());
}

Node *Parser::parseFor() {
  Node *node = start(For);
  expect("for");
  add(node, parseParenthesized());
  expect("|");
  add(node, startNamed(Name));
  add(node, accept(",") ? startNamed(Name) : nullptr);
  expect("|");
  return add(node, parseBranch());
}

Node *Parser::parseSwitch() {
  Node *node = start(Switch);
  expect("switch");
  add(node, parseParenthesized());
  expect("{");
  return parseList(node, "}", [&] {
    Node *arm = start(Case, {nullptr});
    if (accept("else"))
      expect("=>");
    else if (at("=>"))
      expected("a value");
    else
      parseExpressions(arm, "=>");
    arm->children[0] = parseBranch();
    return arm;
  });
}

std::unique_ptr<SyntaxTree> parse(const SourceFile &file,
                                  llvm::UniqueStringSaver &names) {
  auto tree = std::make_unique<SyntaxTree>(&file);
  Parser(*tree, tokenize(file, names)).parseFile();
  return tree;
}

} // namespace wafer::sim
