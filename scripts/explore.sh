#!/usr/bin/env bash
# explore.sh FIRST COUNT: runs the simulations on COUNT seeds from FIRST on, and the property tests on FIRST.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=scripts/tools.sh
. "$root/scripts/tools.sh"
cd "$root"

first=$1 count=$2
[[ $first =~ ^[1-9][0-9]{0,9}$ && $count =~ ^[1-9][0-9]{0,6}$ ]] ||
  die "A seed and a number of seeds are whole numbers above 0, as in './check seed 7' and './check explore 2000'."

use_jdk
use_maven
use_postgres || say "SKIPPING the property tests that need PostgreSQL, which is not installed"

logs="$state/explore"
maven=(mvn --batch-mode --no-transfer-progress -Dquick)

# run NAME OPTION...: runs Maven's tests, and shows only what failed.
run() {
  local name=$1 log="$logs/$1.log"
  shift
  "${maven[@]}" --also-make -Dsurefire.reportNameSuffix="$name" "$@" test </dev/null >"$log" 2>&1 && return
  grep -a '^\[ERROR\] ' "$log" | cut -c 1-1000 | tail -n 60 >&2
  say "FAILED: $name (log: $log)"
  return 1
}

# simulate NAME FIRST COUNT: a crash at every commit takes some hundred times as long as one run, so few seeds get that.
# The run is long enough to repay the optimizing compiler, which the POM turns off.
# Two run at once, and would spoil each other's record of what is compiled and then rebuild the classes in use.
simulate() {
  [ "$3" = 0 ] ||
    _JAVA_OPTIONS=-XX:TieredStopAtLevel=4 run "$1" --projects weir-engine -Dtest='*SimulationTest' -Dweir.seed="$2" -Dweir.seeds="$3" -Dweir.thorough=$((1 + $3 / 1000)) \
      -Dmaven.compiler.useIncrementalCompilation=false
}

properties() {
  local modules
  modules=$(grep -rl --include='*.java' '@Property' weir-*/src/test benchmarks/src/test | cut -d / -f 1 | sort -u | paste -s -d , -)
  run properties --threads 2 --fail-at-end --projects "$modules" -Dsurefire.includeJUnit5Engines=jqwik \
    -Dmaven.test.additionalClasspath="$logs/hook" -Dweir.seed="$first" &&
    run fuzzer --projects weir-protocol -Dtest=FuzzTest -Dweir.seed="$first"
}

rm -rf "$logs"
mkdir -p "$logs"
cp -R scripts/seeds "$logs/hook"
"${maven[@]}" --quiet --projects weir-api dependency:build-classpath -Dmdep.outputFile="$logs/class-path"
javac -proc:none -cp "$(cat "$logs/class-path")" "$logs/hook/FreshSeed.java"
"${maven[@]}" --quiet --projects weir-engine --also-make test-compile

say "Running the property tests on seed $first (logs: $logs)"
failed=
properties || {
  failed=true
  say "To repeat it: ./check seed $first"
}

# The simulated agents share static fields, so each core gets a JVM of its own.
say "Running the simulations on seeds $first to $((first + count - 1))"
simulate simulations-1 "$first" $((count - count / 2)) &
other=$!
simulate simulations-2 $((first + count - count / 2)) $((count / 2)) || failed=true
wait "$other" || failed=true

[ -z "$failed" ] || die "Some seeds failed. Each failure above says how to repeat it."
say "Seeds $first to $((first + count - 1)) passed"
