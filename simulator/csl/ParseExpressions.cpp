// Operators, literals and types.

#include "simulator/csl/Parser.h"

namespace wafer::sim {
namespace {

using enum NodeKind;

struct BinaryOperator {
  StringRef text;
  unsigned precedence;
  NodeKind kind;
  Arithmetic op = Arithmetic::Add;
};

constexpr unsigned kComparison = 3;
constexpr BinaryOperator kOperators[] = {
    {"or", 1, Or},
    {"and", 2, And},
    {"==", kComparison, Binary, Arithmetic::Equal},
    {"!=", kComparison, Binary, Arithmetic::NotEqual},
    {"<", kComparison, Binary, Arithmetic::Less},
    {"<=", kComparison, Binary, Arithmetic::LessEqual},
    {">", kComparison, Binary, Arithmetic::Greater},
    {">=", kComparison, Binary, Arithmetic::GreaterEqual},
    {"&", 4, Binary, Arithmetic::And},
    {"|", 4, Binary, Arithmetic::Or},
    {"^", 4, Binary, Arithmetic::Xor},
    {"<<", 5, Binary, Arithmetic::ShiftLeft},
    {">>", 5, Binary, Arithmetic::ShiftRight},
    {"+", 6, Binary, Arithmetic::Add},
    {"-", 6, Binary, Arithmetic::Subtract},
    {"*", 7, Binary, Arithmetic::Multiply},
    {"/", 7, Binary, Arithmetic::Divide},
    {"%", 7, Binary, Arithmetic::Remainder},
};

const BinaryOperator *findOperator(StringRef text) {
  for (const BinaryOperator &candidate : kOperators)
    if (candidate.text == text)
      return &candidate;
  return nullptr;
}

} // namespace

/// Or a plain expression.
const Node *Parser::parseAssignment() {
  const Node *target = parseExpression();
  StringRef text = peek().text;
  if (peek().kind != Token::Symbol || !text.consume_back("="))
    return target;
  Node *node = start(text.empty() ? Assign : Update, {target});
  if (!text.empty()) {
    const BinaryOperator *binary = findOperator(text);
    if (!binary)
      return target;
    node->op = binary->op;
    node->text = binary->text;
  }
  ++position;
  return add(node, parseExpression());
}

const Node *Parser::parseParenthesized() {
  expect("(");
  const Node *node = parseExpression();
  expect(")");
  return node;
}

const Node *Parser::parseExpression(unsigned precedence) {
  const Node *left = parsePrefix();
  while (peek().kind == Token::Symbol) {
    const BinaryOperator *binary = findOperator(peek().text);
    if (!binary || binary->precedence < precedence)
      break;
    Node *node = start(binary->kind, {left});
    node->op = binary->op;
    node->text = binary->text;
    ++position;
    left = add(node, parseExpression(binary->precedence + 1));
  }
  return left;
}

const Node *Parser::parsePrefix() {
  auto nested = nest();
  for (auto [symbol, kind] : {std::pair("-", Negate),
                              {"!", Not},
                              {"~", Complement},
                              {"&", AddressOf}}) {
    if (!at(symbol))
      continue;
    Node *node = start(kind);
    ++position;
    const Node *root = add(node, parsePrefix())->children[0];
    while (root->kind == Index || root->kind == Member)
      root = root->children[0];
    if (kind == AddressOf && root->kind == Name)
      tree.addressed.insert(root->text.data());
    return node;
  }
  if (at("comptime")) {
    Node *node = start(Comptime);
    ++position;
    return add(node, parseExpression());
  }
  if (at("return") || at("break") || at("continue"))
    return parseExit();
  if (atControlFlow())
    return parseControlFlow();
  if (at("|"))
    return parseTensorAccess();
  const Node *node = parseType();
  return at("{") ? parsePostfix(parseLiteral(node)) : node;
}

const Node *Parser::parseExit() {
  Node *node = start(at("return") ? Return : at("break") ? Break : Continue);
  ++position;
  if (node->kind != Return && accept(":"))
    node->text = expectName();
  bool isBare = node->kind == Continue || at(";") || at(",") || at("}") ||
                at("else") || at(")");
  return add(node, isBare ? nullptr : parseExpression());
}

const Node *Parser::parseTensorAccess() {
  Node *node = start(TensorAccess, {nullptr});
  expect("|");
  SmallVector<Node *> variables;
  parseList(node, "|",
            [&] { return variables.emplace_back(startNamed(Field)); });
  Node *extents = start(Block);
  expect("{");
  parseExpressions(extents, "}");
  if (extents->children.size() != variables.size())
    fail(extents->location, "expected one extent for each variable");
  for (auto [variable, extent] : llvm::zip(variables, extents->children))
    add(variable, extent);
  expect("->");
  const Node *access = node->children[0] = parsePostfix(parsePrimary());
  if (access->kind != Index)
    fail(access->location, "expected an element of an array");
  return node;
}

const Node *Parser::parseLiteral(const Node *type) {
  Node *node = start(Literal, {type});
  if (!type)
    expect(".");
  expect("{");
  return parseList(node, "}", [&] {
    if (!at(".") || peek(1).kind != Token::Name)
      return add(start(Field), parseExpression());
    ++position;
    Node *field = startNamed(Field);
    expect("=");
    return add(field, parseExpression());
  });
}

/// An expression that stops before a `{`.
const Node *Parser::parseType() {
  auto nested = nest();
  if (at("*") || (at("[") && at("*", 1))) {
    Node *node = start(PointerType);
    node->isMany = accept("[");
    expect("*");
    if (node->isMany)
      expect("]");
    node->isConst = accept("const");
    return add(node, parseType());
  }
  if (at("[")) {
    Node *node = start(ArrayType, {nullptr});
    ++position;
    if (at("]"))
      expected("a length");
    parseExpressions(node, "]");
    node->children[0] = parseType();
    return node;
  }
  if (at("fn") || at("task"))
    return parseSignature(tokens[position++].text == "task");
  return parsePostfix(parsePrimary());
}

const Node *Parser::parsePostfix(const Node *operand) {
  llvm::SaveAndRestore chain(depth);
  for (;; ++depth) {
    nest();
    Node *node;
    if (at("(") || at("[")) {
      node = start(at("(") ? Call : Index, {operand});
      ++position;
      parseExpressions(node, node->kind == Call ? ")" : "]");
      node->location = operand->location;
    } else if (at(".*")) {
      node = start(Dereference, {operand});
      ++position;
    } else if (accept(".")) {
      node = add(startNamed(Member), operand);
    } else {
      return operand;
    }
    operand = node;
  }
}

const Node *Parser::parseContainerType() {
  Node *node = start(at("enum") ? EnumType : StructType);
  ++position;
  if (node->kind == EnumType)
    add(node, parseParenthesized());
  expect("{");
  return parseList(node, "}", [&] {
    Node *field = startNamed(Field);
    if (node->kind == EnumType)
      return add(field, accept("=") ? parseExpression() : nullptr);
    expect(":");
    return add(field, parseType());
  });
}

const Node *Parser::parseToken(NodeKind kind) {
  Node *node = start(kind);
  node->text = peek().text;
  node->bits = tokens[position++].bits;
  if (kind != Builtin)
    return node;
  expect("(");
  return parseExpressions(node, ")");
}

const Node *Parser::parsePrimary() {
  switch (peek().kind) {
  case Token::Integer:
    return parseToken(Integer);
  case Token::Float:
    return parseToken(Float);
  case Token::String:
    return parseToken(String);
  case Token::Name:
    return parseToken(Name);
  case Token::Builtin:
    return parseToken(Builtin);
  default:
    break;
  }
  if (at("("))
    return parseParenthesized();
  if (at("struct") || at("enum"))
    return parseContainerType();
  if (!at(".") || !at("{", 1))
    expected("an expression");
  return parseLiteral(nullptr);
}

} // namespace wafer::sim
