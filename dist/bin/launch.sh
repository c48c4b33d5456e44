# shellcheck shell=bash
# What the archive's bin/weft and the checkout's ./weft have in common. The caller has set $jdk and $lib.
# shellcheck disable=SC2154

# launch ARG... becomes the JVM.
launch() {
  local jars=("$lib"/*.jar) java tuning cache chosen
  [[ $lib != *:* ]] || { echo "weft: Java cannot run from a path with a colon in it: $lib" >&2; exit 2; }
  java=("$jdk/bin/java" --enable-native-access=ALL-UNNAMED -cp "$(IFS=: && echo "${jars[*]}")")
  # The JVM's own warnings would go to the standard output, among the records.
  java+=(-XX:+DisplayVMOutputToStderr -Xlog:disable "-Xlog:all=warning,aot*=off,cds*=off:stderr")
  # The JVM cannot tell which of its streams is a terminal.
  [ ! -t 1 ] || java+=(-Dweft.stdout.terminal=true)
  [ ! -t 2 ] || [ "${TERM:-}" = dumb ] || java+=(-Dweft.stderr.terminal=true)

  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
  case "${1:-}" in
    example) exec "${java[@]}" ${JAVA_OPTS:-} weft.examples.Examples "${@:2}" ;;
    run)
      [ -f "${2:-}" ] || { echo "weft: ${2:+no such file: $2. }Usage: weft run Program.java [ARG...]" >&2; exit 2; }
      exec "${java[@]}" ${JAVA_OPTS:-} --source 25 "${@:2}"
      ;;
  esac

  # Most runs are over before the compilers pay off, so these have them start later and inline less.
  tuning=(-XX:CompileThresholdScaling=3 -XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500)
  tuning+=(-XX:C1MaxInlineSize=10 -XX:FreqInlineSize=50 -XX:InlineSmallCode=500)
  tuning+=(-XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining)
  # Jetty lists every locale as it loads. Only the crawler has a use for them.
  [ "${1:-}" != fetch ] || tuning+=(-Djava.locale.providers=SPI)
  # The commands keep little alive, so the simplest collector is the fastest. A JVM refuses to be given two.
  chosen="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
  if [[ ! $chosen =~ -XX:\+Use[[:alnum:]]+GC ]]; then
    tuning+=(-XX:+UseSerialGC)
    if [[ ! $chosen =~ -Xshare|-XX:[+]?(Shared|ArchiveClasses|DumpLoaded|AutoCreateShared) ]] && find_cache; then
      tuning+=("-XX:AOTCache=$cache")
    fi
  fi
  # shellcheck disable=SC2086
  exec "${java[@]}" "${tuning[@]}" ${JAVA_OPTS:-} weft.cli.Main "$@"
}

# find_cache sets $cache to an AOT cache for these jars and this JDK, and makes it at the first call.
# It fails if there can be none, which costs only time. An empty file records that.
find_cache() {
  local folder=$lib key
  [ -w "$lib" ] || folder=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/weft
  # shellcheck disable=SC2012 # Only the checksum is read.
  key=$(LC_ALL=C TZ=UTC ls -lLn "$jdk/lib/modules" "${jars[@]}" | cksum)
  cache=$folder/${key%% *}.aot
  if [ ! -e "$cache" ] && mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ]; then
    [ ! -t 2 ] || echo "weft: preparing quick starts, once..." >&2
    trap 'rm -f "$cache.$$"*; exit 130' INT
    trap 'rm -f "$cache.$$"*; exit 143' TERM HUP
    "${java[@]}" "${tuning[@]}" "-XX:AOTCacheOutput=$cache.$$" weft.cli.Rehearsal </dev/null >/dev/null 2>&1 || : >"$cache.$$"
    mv -f "$cache.$$" "$cache" 2>/dev/null || true
    trap - INT TERM HUP
  fi
  [ -s "$cache" ]
}
