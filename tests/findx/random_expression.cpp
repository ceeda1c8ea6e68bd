#include "tests/findx/random_expression.h"

#include <sys/stat.h>

#include "tests/findx/fixture.h"

namespace ac::test {
namespace {

class ExpressionMaker {
  public:
    ExpressionMaker(Random& random, const ExpressionChoices& choices)
        : random_(random), choices_(choices) {}

    Strings whole() {
        Strings words;
        for (size_t count = random_.below(3); count > 0; count--) {
            words =
                words + words_of(random_.pick(Strings{
                            "-depth", "-xdev", "-daystart", "-noleaf", "-follow", "-warn",
                            "-maxdepth " + one_of("0 1 2 3 5"), "-mindepth " + one_of("1 2 4")}));
        }
        return words + list(2);
    }

  private:
    std::string one_of(const std::string& text) { return random_.pick(words_of(text)); }
    std::string compared(const std::string& numbers) {
        const std::string sign = one_of("'' + -");
        return sign + one_of(numbers);
    }
    std::string joined(const std::string& pieces, size_t max) {
        std::string text;
        for (size_t count = 1 + random_.below(max); count > 0; count--) text += one_of(pieces);
        return text;
    }
    std::string path() { return "./" + random_.pick(choices_.paths); }

    Strings list(int depth) {
        Strings words = operand(depth);
        for (size_t count = random_.below(4); count > 0; count--) {
            if (random_.one_in(2)) words.push_back(one_of("-o -o -o -or -a -and ,"));
            words = words + operand(depth);
        }
        return words;
    }

    Strings operand(int depth) {
        if (random_.one_in(6)) return Strings{one_of("! -not")} + operand(depth);
        if (depth > 0 && random_.one_in(5)) return Strings{"("} + list(depth - 1) + Strings{")"};
        if (random_.one_in(4)) {
            has_action_ = true;
            return action();
        }
        if (!may_test_path_ || !random_.one_in(3)) return other_test();
        // Once such a test has followed an action, GNU may move the next one before that action.
        may_test_path_ = !has_action_;
        return path_test();
    }

    std::string glob() {
        if (random_.one_in(8)) return path().substr(2);
        return one_of(
            "* *.c *.tar.gz a* file* .hid*.o *1 *1*1 f*e* *I* ** *1*.c *e1* ?[0-9]* [!a-f]* *.txt "
            "b* *~ B*.c "
            "star\\** *[[:upper:]] \\[x* *] it's*1.tar.gz *\\ . *[ b\\\\* .hid1*1");
    }

    Strings path_test() {
        switch (random_.below(8)) {
            case 0: return {one_of("-true -false")};
            case 1: return {one_of("-path -ipath"), one_of("*/ * ./") + glob()};
            case 2:
            case 3:
                return {"-regextype",
                        one_of("findutils-default ed emacs gnu-awk grep posix-awk awk posix-basic "
                               "posix-egrep egrep posix-extended posix-minimal-basic sed"),
                        one_of("-regex -iregex"),
                        ".*" +
                            joined("/ a [0-9] [[:digit:]] 1+ 1\\+ \\. c? c\\? 1{2} 1\\{2\\} (a|B) "
                                   "\\(a\\|B\\) \\w [^/]* .* $ \\b",
                                   3) +
                            one_of("'' .*")};
            default: return {one_of("-name -name -name -iname"), glob()};
        }
    }

    Strings other_test() {
        switch (random_.below(16)) {
            case 0: return {one_of("-lname -ilname"), one_of("*/ *") + glob()};
            case 1:
            case 2:
            case 3: return {one_of("-type -type -xtype"), one_of("f f d d l p f,l d,p,s")};
            case 4: return {"-size", compared("0 1 8 9 1c 100c 4096c 50w 4k 5k 20k 1M 4G 2b")};
            case 5:
                return {one_of("-mtime -atime -ctime -used"),
                        compared("0 1 2500 3000.5 2 -500 500")};
            case 6: return {one_of("-mmin -amin -cmin"), compared("4000000 60 -700000")};
            case 7: return {one_of("-newer -neweraa -newermm -anewer -newerma"), path()};
            case 8:
                return {one_of("-newermt -newerat"),
                        one_of("2019-01-01 @1500000000 @1531536000.333333333 yesterday")};
            case 9:
                return {"-perm", one_of("'' - /") +
                                     one_of("644 755 4000 111 u+x go=r a+X u=rwx,go=u-w g+s +t")};
            case 10: return {one_of("-links -uid -gid"), compared("0 1 2 3")};
            case 11: return {one_of("-user -group"), one_of("root 0 65534")};
            case 12:
                return choices_.same_tree && random_.one_in(2)
                           ? Strings{"-inum", compared("1 100000")}
                           : Strings{"-samefile", choices_.regular_file};
            case 13: return {"-fstype", one_of("tmpfs ext4")};
            default:
                return {one_of(
                    "-empty -empty -empty -readable -writable -executable -nouser -nogroup")};
        }
    }

    std::string format() {
        std::string text;
        for (size_t count = 1 + random_.below(4); count > 0; count--) {
            text += "%" + one_of("'' '' '' 7 -9 .3 05 #6.2 +");
            text += choices_.same_tree && random_.one_in(4) ? one_of("i c C@ C+ a AT D F")
                    : random_.one_in(4) ? "T" + one_of("@ + S T X c Y j Z r x k s")
                                        : one_of("p p f h P H l y Y d m M n s b k S u U g G t %");
            text += one_of(R"('' | \t \0 \101)");
        }
        return text + "\\n";
    }

    Strings action() {
        if (!choices_.extra_actions.empty() && random_.one_in(2))
            return words_of(random_.pick(choices_.extra_actions));
        if (random_.one_in(3)) return {"-printf", format()};
        if (choices_.same_tree && random_.one_in(6)) return {"-ls"};
        return {random_.one_in(12) ? "-quit" : one_of("-print -print0 -prune")};
    }

    Random& random_;
    const ExpressionChoices& choices_;
    bool has_action_ = false;
    bool may_test_path_ = true;
};

}  // namespace

ExpressionChoices choices_for(const TempDir& tree, Random& random, size_t size) {
    ExpressionChoices choices = {make_random_tree(tree, random, size), "."};
    for (const std::string& path : choices.paths) {
        struct stat status{};
        if (stat((tree / path).c_str(), &status) == 0 && S_ISREG(status.st_mode))
            choices.regular_file = "./" + path;
    }
    return choices;
}

Strings random_expression(Random& random, const ExpressionChoices& choices) {
    return ExpressionMaker(random, choices).whole();
}

}  // namespace ac::test
