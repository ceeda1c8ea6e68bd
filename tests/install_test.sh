#!/bin/bash
# install_test.sh BUILD: what `cmake --install` leaves must work from wherever it is moved.
set -euo pipefail
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/expect.sh"
expect "$(realpath "$1"/bin/{cpx,du-ac,findx,lsx,rmx,tarx})" realpath -e "$1"/links/{cp,du,find,ls,rm,tar}
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
DESTDIR=$place/staged cmake --install "$1" --prefix '/any prefix' >/dev/null
prefix=$place/moved
mv "$place/staged/any prefix" "$prefix"
rmdir "$place/staged"
cd "$place"

expect_tools_to_work "$prefix/bin"
PATH=$prefix/libexec/anycall:$prefix/bin:$PATH
expect "$prefix/bin/du-ac" realpath "$(command -v du)"
expect "$prefix/bin/lsx" realpath "$(command -v ls)"
mkdir out
anycall policy check "$prefix/share/anycall/policy.toml" >/dev/null

# The words that each shell offers at the end of a line.
in_bash() {
  bash -c '. "$0/share/bash-completion/completions/$1"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    "_$1_complete"; echo "${COMPREPLY[*]}"' "$prefix" "$@"
}
in_fish() {
  HOME=$place fish --no-config -c "source $prefix/share/fish/vendor_completions.d/${1%% *}.fish
    complete -C '$1'" | cut -f1
}
# zsh completes only on a terminal. Prints the line as it stands after a tab.
in_zsh() {
  HOME=$place zsh -fc 'zmodload zsh/zpty; zpty z zsh -fi
    zpty -w z "fpath=($1/share/zsh/site-functions \$fpath); autoload compinit; compinit -uD"
    zpty -w z "save() { print -r -- \$BUFFER >line; exit }; zle -N save; bindkey ^T save"
    zpty -wn z "$2"$'"'\\t\\C-t'"'
    while zpty -r z ignored; do :; done; cat line' zsh "$prefix" "$1"
}

# One section of the page in the file "shown".
section() { awk -v name="$1" '/^[^ ]/ { inside = $0 == name; next } inside' shown; }

for command in anycall cpx du-ac findx lsx magicgrep rmx tarx; do
  page=$prefix/share/man/man1/$command.1
  expect '' groff -man -ww -z "$page"
  groff -man -Tascii -P-cbou "$page" >shown
  for option in $($command --help | grep -E '^ {2,6}-' | cut -c1-30 | grep -oE -- '--[a-z-]+'); do
    grep -qF -- "$option" shown || fail "the page of $command lacks $option"
  done
  (($(section DESCRIPTION | wc -w) >= 80)) || fail "the page of $command lacks a description"
  section EXAMPLES | grep -qE "^ {9}(.* )?$command " || fail "the page of $command lacks examples"
  expect --version in_bash $command --versi
  expect --version in_fish "$command --versi"
  expect "$command --version " in_zsh "$command --versi"
done
expect 'burst bytecode' in_bash du-ac --mode = b
expect --mode=burst in_fish 'du-ac --mode=bu'
expect 'du-ac --mode=burst ' in_zsh 'du-ac --mode=bu'
expect 'status stats' in_bash anycall st
expect advise in_fish 'anycall ad'
expect 'anycall advise ' in_zsh 'anycall ad'
expect -maxdepth in_bash findx . -maxd
expect -maxdepth in_fish 'findx . -maxd'
expect 'findx . -regextype posix-extended ' in_zsh 'findx . -regextype posix-ex'
expect --strip-components= in_bash tarx --strip
expect 'tarx -C out/' in_zsh 'tarx -C ou'
