# shellcheck shell=bash disable=SC2034,SC2154
# The search for #!/bin/sh among the current directory's files.

find . -type f -readable ! -path $'*\n*' >"$work/list" 2>/dev/null || true
files=$(wc -l <"$work/list")
search="--magic '#!/bin/sh' <$(printf %q "$work/list")"
# The right answer comes from a program that shares nothing with ours.
perl -ne 'chomp; open my $f, "<", $_ or die "$_: $!"; read $f, my $start, 9;
  print "$_\n" if $start eq "#!/bin/sh"' "$work/list" >"$work/expected"
