// A recursive descent over CSL's tokens.

#ifndef WAFER_SIMULATOR_CSL_PARSER_H
#define WAFER_SIMULATOR_CSL_PARSER_H

#include "simulator/csl/Lexer.h"
#include "simulator/csl/Syntax.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {

class Parser {
public:
  Parser(SyntaxTree &tree, std::vector<Token> tokens)
      : tree(tree), tokens(std::move(tokens)) {}

  void parseFile();

private:
  using enum NodeKind;

  static constexpr unsigned kDeepestNesting = 1000;

  // ParseStatements.cpp
  const Node *parseDeclaration();
  void skipLinkage();
  const Node *parseVariable();
  const Node *parseSignature(bool isTask);
  Node *parseBlock();
  bool atControlFlow() const;
  const Node *parseStatement();
  const Node *parseBranch();
  const Node *parseControlFlow();
  Node *parseIf();
  Node *parseWhile();
  Node *parseFor();
  Node *parseSwitch();

  // ParseExpressions.cpp
  const Node *parseAssignment();
  const Node *parseParenthesized();
  const Node *parseExpression(unsigned precedence = 1);
  const Node *parsePrefix();
  const Node *parseExit();
  const Node *parseTensorAccess();
  const Node *parseLiteral(const Node *type);
  const Node *parseType();
  const Node *parsePostfix(const Node *operand);
  const Node *parseContainerType();
  const Node *parseToken(NodeKind kind);
  const Node *parsePrimary();

  const Token &peek(size_t ahead = 0) const {
    return tokens[std::min(position + ahead, tokens.size() - 1)];
  }
  bool at(StringRef symbol, size_t ahead = 0) const {
    return peek(ahead).kind == Token::Symbol && peek(ahead).text == symbol;
  }
  bool accept(StringRef symbol) { return at(symbol) && ++position; }

  [[noreturn]] void expected(const Twine &what) const {
    if (at("asm") || at("extern") || at("union") || at("packed"))
      fail(peek().location,
           "'" + peek().text + "' is not implemented in the simulator");
    if (peek().kind == Token::End)
      fail(peek().location, "expected " + what + " before the end of the file");
    fail(peek().location, "expected " + what + ", found '" + peek().text + "'");
  }
  void expect(StringRef symbol) {
    if (!accept(symbol))
      expected("'" + symbol + "'");
  }
  StringRef expectName() {
    if (peek().kind != Token::Name)
      expected("a name");
    return tokens[position++].text;
  }

  /// Starts a node at the next token.
  Node *start(NodeKind kind, ArrayRef<const Node *> children = {}) {
    Node *node = &tree.nodes.emplace_back(Node{kind});
    node->location = peek().location;
    node->children.assign(children);
    return node;
  }
  Node *startNamed(NodeKind kind) {
    Node *node = start(kind);
    node->text = expectName();
    return node;
  }
  static Node *add(Node *node, const Node *child) {
    node->children.push_back(child);
    return node;
  }

  /// Adds items up to `close`; a comma may follow the last.
  template <typename Item>
  Node *parseList(Node *node, StringRef close, Item item) {
    while (!accept(close)) {
      add(node, item());
      if (!at(close) && !accept(","))
        expected("',' or '" + close + "'");
    }
    return node;
  }
  Node *parseExpressions(Node *node, StringRef close) {
    return parseList(node, close, [&] { return parseExpression(); });
  }

  llvm::SaveAndRestore<unsigned> nest() {
    if (depth >= kDeepestNesting)
      fail(peek().location,
           "the text is nested too deeply: the simulator's limit is " +
               Twine(kDeepestNesting) + " levels");
    return {depth, depth + 1};
  }

  SyntaxTree &tree;
  std::vector<Token> tokens;
  size_t position = 0;
  unsigned depth = 0;
};

} // namespace wafer::sim

#endif
