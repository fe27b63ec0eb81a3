#include "simulator/csl/Lexer.h"
#include "simulator/csl/Syntax.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wafer::sim {
namespace {

using enum NodeKind;

constexpr unsigned kDeepestNesting = 1000;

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

class Parser {
public:
  Parser(SyntaxTree &tree, std::vector<Token> tokens)
      : tree(tree), tokens(std::move(tokens)) {}

  void parseFile() {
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

private:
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

  const Node *parseDeclaration() {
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
  void skipLinkage() {
    while (accept("linkname") || accept("linksection"))
      parseParenthesized();
  }

  const Node *parseVariable() {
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

  const Node *parseSignature(bool isTask) {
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

  Node *parseBlock() {
    auto nested = nest();
    Node *node = start(Block);
    expect("{");
    while (!accept("}"))
      if (!accept(";"))
        add(node, parseStatement());
    return node;
  }

  bool atControlFlow() const {
    if (peek().kind == Token::Name && at(":", 1))
      return at("{", 2) || at("for", 2) || at("while", 2) || at("inline", 2);
    return at("{") || at("if") || at("while") || at("for") || at("inline") ||
           at("switch");
  }

  const Node *parseStatement() {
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
  const Node *parseBranch() {
    if (atControlFlow())
      return parseControlFlow();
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

  const Node *parseControlFlow() {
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

  Node *parseIf() {
    Node *node = start(If);
    expect("if");
    add(node, parseParenthesized());
    add(node, parseBranch());
    return add(node, accept("else") ? parseBranch() : nullptr);
  }

  Node *parseWhile() {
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

  Node *parseFor() {
    Node *node = start(For);
    expect("for");
    add(node, parseParenthesized());
    expect("|");
    add(node, startNamed(Name));
    add(node, accept(",") ? startNamed(Name) : nullptr);
    expect("|");
    return add(node, parseBranch());
  }

  Node *parseSwitch() {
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

  const Node *parseParenthesized() {
    expect("(");
    const Node *node = parseExpression();
    expect(")");
    return node;
  }

  const Node *parseExpression(unsigned precedence = 1) {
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

  const Node *parsePrefix() {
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

  const Node *parseExit() {
    Node *node = start(at("return") ? Return : at("break") ? Break : Continue);
    ++position;
    if (node->kind != Return && accept(":"))
      node->text = expectName();
    bool isBare = node->kind == Continue || at(";") || at(",") || at("}") ||
                  at("else") || at(")");
    return add(node, isBare ? nullptr : parseExpression());
  }

  const Node *parseTensorAccess() {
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

  const Node *parseLiteral(const Node *type) {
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
  const Node *parseType() {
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

  const Node *parsePostfix(const Node *operand) {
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

  const Node *parseContainerType() {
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

  const Node *parseToken(NodeKind kind) {
    Node *node = start(kind);
    node->text = peek().text;
    node->bits = tokens[position++].bits;
    if (kind != Builtin)
      return node;
    expect("(");
    return parseExpressions(node, ")");
  }

  const Node *parsePrimary() {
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

  SyntaxTree &tree;
  std::vector<Token> tokens;
  size_t position = 0;
  unsigned depth = 0;
};

} // namespace

std::unique_ptr<SyntaxTree> parse(const SourceFile &file,
                                  llvm::UniqueStringSaver &names) {
  auto tree = std::make_unique<SyntaxTree>(&file);
  Parser(*tree, tokenize(file, names)).parseFile();
  return tree;
}

} // namespace wafer::sim
