// Operands of one operator are a list and negations a count, so only parentheses make the tree
// deep, and max_nesting bounds every recursion here.
#include "utils/findx/grammar.h"

#include <algorithm>
#include <span>

#include "common/io/diagnostics.h"

namespace ac::findx {
namespace {

struct Node {
    Token::Kind kind = Token::operand;  // or a binary operator
    Primary* primary = nullptr;
    std::vector<Node> operands;
    size_t negations = 0;
    bool has_effects = false;
    uint32_t steps = 1;
};

bool needs_only_path(const Node& node) {
    if (node.kind != Token::operand || node.negations > 0) return false;
    const auto* glob = std::get_if<GlobTest>(node.primary);
    return glob != nullptr ? glob->subject <= GlobTest::path
                           : is_one_of<Constant, RegexTest>(*node.primary);
}

// Like GNU, tries tests of the path first, but moves none past an action. The order shows in which
// files get a status, and so in the diagnostics.
Node joined(Token::Kind kind, std::vector<Node> operands) {
    if (operands.size() == 1) return std::move(operands[0]);
    if (operands[0].kind == kind && operands[0].negations == 0) {
        std::vector<Node> all = std::move(operands[0].operands);
        std::ranges::move(std::span(operands).subspan(1), std::back_inserter(all));
        operands = std::move(all);
    }
    for (auto first = operands.begin(); kind != Token::comma && first != operands.end();) {
        const auto end = std::ranges::find_if(first, operands.end(), &Node::has_effects);
        std::stable_partition(first, end, needs_only_path);
        first = end == operands.end() ? end : end + 1;
    }
    Node node = {.kind = kind, .steps = 0};
    for (const Node& operand : operands) {
        node.has_effects |= operand.has_effects;
        node.steps += operand.steps;
    }
    node.operands = std::move(operands);
    return node;
}

class Grammar {
  public:
    Grammar(std::span<Token> tokens, bool has_action) : tokens_(tokens), has_action_(has_action) {}

    Node whole() {
        Node node = list(Token::comma);
        if (next_ < tokens_.size()) throw Error("you have too many ')'");
        return node;
    }

  private:
    bool take(Token::Kind kind) {
        if (next_ == tokens_.size() || tokens_[next_].kind != kind) return false;
        next_++;
        return true;
    }

    bool operand_comes() const {
        return next_ < tokens_.size() && tokens_[next_].kind > Token::both &&
               tokens_[next_].kind != Token::close;
    }

    Node list(Token::Kind kind) {
        std::vector<Node> operands;
        do {
            operands.push_back(kind == Token::both ? operand() : list(Token::Kind(kind + 1)));
        } while (take(kind) || (kind == Token::both && operand_comes()));
        return joined(kind, std::move(operands));
    }

    Node operand() {
        size_t negations = 0;
        while (take(Token::negation)) negations++;
        if (!operand_comes()) throw Error(why_no_operand());
        Node node;
        if (take(Token::open)) {
            if (++depth_ > max_nesting) {
                throw Error("invalid expression; parentheses may nest at most " +
                            std::to_string(max_nesting) + " deep");
            }
            node = list(Token::comma);
            depth_--;
            if (!take(Token::close)) {
                throw Error(
                    "invalid expression; I was expecting to find a ')' somewhere but did not see "
                    "one.");
            }
        } else {
            node.primary = &tokens_[next_++].primary;
            node.has_effects = is_action(*node.primary) || is_one_of<Prune, Quit>(*node.primary);
        }
        node.negations += negations;
        return node;
    }

    std::string why_no_operand() const {
        const bool at_end = next_ == tokens_.size();
        if (!at_end && tokens_[next_].kind != Token::close) {
            return "invalid expression; you have used a binary operator '" +
                   std::string(tokens_[next_].word) + "' with nothing before it.";
        }
        if (next_ == 0) return "you have too many ')'";
        const std::string last(tokens_[next_ - 1].word);
        if (tokens_[next_ - 1].kind == Token::open) {
            if (!at_end) return "invalid expression; empty parentheses are not allowed.";
            return "invalid expression; expected to find a ')' but didn't see one. Perhaps you "
                   "need an extra predicate after '" +
                   last + "'";
        }
        if (!at_end) return "expected an expression between '" + last + "' and ')'";
        return has_action_ ? "invalid expression" : "expected an expression after '" + last + "'";
    }

    std::span<Token> tokens_;
    bool has_action_;
    size_t next_ = 0;
    size_t depth_ = 0;
};

void append_steps(Expression& steps, const Node& node, uint32_t on_true, uint32_t on_false) {
    if (node.negations % 2 != 0) std::swap(on_true, on_false);
    if (node.kind == Token::operand) steps.push_back({std::move(*node.primary), on_true, on_false});
    for (const Node& operand : node.operands) {
        const bool is_last = &operand == &node.operands.back();
        const auto next = static_cast<uint32_t>(steps.size() + operand.steps);
        append_steps(steps, operand, is_last || node.kind == Token::either ? on_true : next,
                     is_last || node.kind == Token::both ? on_false : next);
    }
}

}  // namespace

Expression compile(std::vector<Token> tokens, Primary default_action) {
    const bool has_action = std::ranges::any_of(tokens, is_action, &Token::primary);
    Expression steps;
    uint32_t end = has_action ? 0 : 1;
    if (!tokens.empty()) {
        const Node root = Grammar(tokens, has_action).whole();
        end += root.steps;
        steps.reserve(end);
        append_steps(steps, root, root.steps, end);
    }
    if (!has_action) steps.push_back({std::move(default_action), end, end});
    return steps;
}

}  // namespace ac::findx
