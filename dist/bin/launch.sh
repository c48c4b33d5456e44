# shellcheck shell=bash
# What the archive's bin/weft and the checkout's ./weft have in common. The caller has set $jdk and $lib.
# shellcheck disable=SC2154

UNPACKED_CRYPTO=-Dcom.amazon.corretto.crypto.provider.useExternalLib=true
CRYPTO_LIBRARY=libamazonCorrettoCryptoProvider.so

# launch ARG... becomes the JVM.
launch() {
  local jars=("$lib"/*.jar) java tuning cache="" chosen path
  [[ $lib != *:* ]] || { echo "weft: Java cannot run from a path with a colon in it: $lib" >&2; exit 2; }
  printf -v path '%s:' "${jars[@]}"
  path=${path%:}
  java=("$jdk/bin/java" --enable-native-access=ALL-UNNAMED -cp "$path")
  # The JVM's own warnings would go to the standard output, among the records.
  java+=(-XX:+DisplayVMOutputToStderr -Xlog:disable "-Xlog:all=warning,aot*=off,cds*=off:stderr")
  # The JVM cannot tell which of its streams is a terminal.
  [ ! -t 1 ] || java+=(-Dweft.stdout.terminal=true)
  [ ! -t 2 ] || [ "${TERM:-}" = dumb ] || java+=(-Dweft.stderr.terminal=true)
  chosen="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
  use_utf8_for_ascii

  case "${1:-}" in
    example) become_jvm weft.cli.Crash weft.examples.Examples "${@:2}" ;;
    run)
      [ -f "${2:-}" ] || { echo "weft: ${2:+no such file: $2. }Usage: weft run Program.java [ARG...]" >&2; exit 2; }
      # Weft loads its agent if a library spins. This keeps the JVM from printing a notice at that.
      java+=(-XX:+EnableDynamicAgentLoading)
      become_jvm --source 25 "${@:2}"
      ;;
  esac

  tuning=(-XX:-UsePerfData -Djdk.trackAllThreads=false -XX:+UnlockDiagnosticVMOptions)
  # The cache may have been made on another machine, so it must hold no code for one kind of CPU (JDK-8388703).
  tuning+=(-XX:-AOTAdapterCaching -XX:-AOTStubCaching)
  # Jetty lists every locale as it loads. Only the crawler has a use for them.
  [ "${1:-}" != fetch ] || tuning+=(-Djava.locale.providers=SPI)
  # The commands keep little alive, so the simplest collector is the fastest. A JVM refuses to be given two.
  if [[ ! $chosen =~ -XX:\+Use[[:alnum:]]+GC ]]; then
    tuning+=(-XX:+UseSerialGC)
    if [[ ! $chosen =~ -Xshare|-XX:[+]?(Shared|ArchiveClasses|DumpLoaded|AutoCreateShared) ]] && find_cache; then
      tuning+=("-XX:AOTCache=$cache" -cp "$cache.libs:$path")
    fi
  fi
  tune_for_work "$@"
  java+=("${tuning[@]}")
  become_jvm weft.cli.Main "$@"
}

# tune_for_work ARG... adds to $tuning. How much compiling pays depends on how long the run will be.
tune_for_work() {
  local list="" before="" each size
  for each in "$@"; do
    case $before in -i | --input) list=$each ;; esac
    case $each in --input=*) list=${each#*=} ;; -i?*) list=${each#-i} ;; esac
    before=$each
  done
  # It takes a fifth of a second to load, which only many hosts repay.
  if [[ -e $cache.native && ($list || ${1:-} = crawl) ]]; then
    tuning+=(-Dweft.native.crypto=true "$UNPACKED_CRYPTO" "-Djava.library.path=$cache.jni")
    # With hashing and TLS in native code, the optimising compiler costs more than it saves on about 130,000 rows.
    if [[ ${1:-} = fetch && -f $list ]] && size=$(wc -c 2>/dev/null <"$list") && ((size < 5000000)); then
      tuning+=(-XX:TieredStopAtLevel=1 -XX:-AOTReplayTraining)
      return
    fi
  else
    # This run may be short, so it starts compiling late. A long list or a crawl starts at once on what the rehearsal found hot.
    tuning+=(-XX:-AOTReplayTraining -XX:CompileThresholdScaling=3)
    tuning+=(-XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500)
  fi
  tuning+=(-XX:C1MaxInlineSize=10 -XX:FreqInlineSize=50 -XX:InlineSmallCode=500)
}

# become_jvm ARG... runs $java. A JVM that cannot start exits with 1, so where that is in doubt, it is tried first.
# shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
become_jvm() {
  local complaint
  if [[ $chosen == *[![:space:]]* || ! -s $cache || $(ulimit -v) != unlimited ]] && [[ $chosen != *jdwp* ]]; then
    complaint=$("${java[@]}" ${JAVA_OPTS:-} --dry-run weft.cli.Main 2>&1 </dev/null) ||
      { head -n 5 <<<"$complaint" >&2; echo "weft: Java could not start." >&2; exit 70; }
  fi
  exec "${java[@]}" ${JAVA_OPTS:-} "$@"
}

# Java decodes arguments and file names by the locale. It gets ASCII under cron, and where any part of the locale is not
# installed, which `locale` complains of. Another real encoding, such as Latin-1, is left alone.
use_utf8_for_ascii() {
  local installed name
  case $(locale charmap 2>&1) in
    ANSI_X3.4-1968 | *ASCII | *[[:space:]]* | '') ;;
    *) return ;;
  esac
  installed=$(locale -a 2>/dev/null) || installed=C.UTF-8
  for name in $(grep -ai '^C\.utf-*8$' <<<"$installed" || grep -ai '\.utf-*8$' <<<"$installed"); do
    export LC_ALL=$name
    return
  done
}

# find_cache sets $cache to an AOT cache for these jars and this JDK, and makes it at the first call.
# It fails if there can be none, which costs only time. An empty file records that.
find_cache() {
  local folder=$lib key
  [ -w "$lib" ] || folder=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/weft
  # shellcheck disable=SC2012 # Only the checksum is read.
  key=$(LC_ALL=C TZ=UTC ls -lLn "$jdk/lib/modules" "${jars[@]}" | cksum)
  cache=$folder/${key%% *}.aot
  # A cache that has lost one of its parts is made again.
  [[ ! -s $cache || (-s $cache.libs && (! -e $cache.native || -s $cache.jni/$CRYPTO_LIBRARY)) ]] || rm -f "$cache" 2>/dev/null
  if [ ! -e "$cache" ] && mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ]; then
    [ ! -t 2 ] || echo "weft: preparing quick starts, once..." >&2
    trap 'rm -f "$cache.$$"*; exit 130' INT
    trap 'rm -f "$cache.$$"*; exit 143' TERM HUP
    make_cache </dev/null >/dev/null 2>&1 || : >"$cache.$$"
    mv -f "$cache.$$" "$cache" 2>/dev/null || true
    rm -f "$cache.$$"*
    trap - INT TERM HUP
  fi
  [ -s "$cache" ] && [ -s "$cache.libs" ]
}

# make_cache writes $cache.$$, and beside it the libraries as the cache wants them, and whether native cryptography works.
make_cache() {
  local jar unfit=()
  for jar in "${jars[@]}"; do
    case ${jar##*/} in picocli-* | AmazonCorretto*) unfit+=("$jar") ;; esac
  done
  "${java[@]}" -XX:TieredStopAtLevel=1 weft.cli.launch.Repack "$cache.$$.libs" "${unfit[@]}" || return
  if [ -e "$cache.$$.libs.so" ]; then
    mkdir -p "$cache.jni" && mv -f "$cache.$$.libs.so" "$cache.jni/$CRYPTO_LIBRARY"
  fi
  mv -f "$cache.$$.libs" "$cache.libs" &&
    "${java[@]}" "${tuning[@]}" "$UNPACKED_CRYPTO" "-Djava.library.path=$cache.jni" -cp "$cache.libs:$path" \
      "-XX:AOTCacheOutput=$cache.$$" weft.cli.Rehearsal "$cache.native"
}
