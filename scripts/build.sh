# shellcheck shell=bash
# Shared by the launcher and the other scripts.

# find_jdk prints the home of a JDK 25, or says how to get one and fails.
find_jdk() {
  local home on_path
  on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    ~/Library/Java/JavaVirtualMachines/*/Contents/Home ~/.sdkman/candidates/java/* ~/.jdks/*; do
    if [ -x "$home/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      echo "$home"
      return
    fi
  done
  echo "weft: found no JDK 25. Install one (for example from https://adoptium.net), or point JAVA_HOME at yours." >&2
  return 1
}

# build_if_changed NAME FOLDER... leaves the jars of the modules under those folders in target/NAME/lib.
# It prints nothing unless the build fails. The caller has set $root and $jdk.
# shellcheck disable=SC2154
build_if_changed() (
  cd "$root" || exit
  out=target/$1
  shift
  folders=("$@")
  is_current() {
    [ -d "$out/lib" ] && [ -z "$(find pom.xml "${folders[@]}" -name target -prune -o \
      \( -name pom.xml -o -path '*/src/main*' \) -newer "$out/lib/stamp" -print -quit 2>&1)" ]
  }
  is_current && exit

  mkdir -p "$out"
  exec 9>"$out/lock"
  if command -v flock >/dev/null; then flock 9; fi
  is_current && exit
  command -v mvn >/dev/null || { echo "weft: the first run needs Maven 3.8 or later (mvn) on the PATH." >&2; exit 1; }
  [ ! -t 2 ] || echo "weft: building..." >&2

  modules=$(find "${folders[@]}" -name target -prune -o -name pom.xml -exec dirname {} \;)
  for module in $modules; do rm -rf "${module:?}/$out"; done
  rm -rf "$out/new" && mkdir "$out/new" && touch "$out/new/stamp"
  JAVA_HOME=$jdk mvn -B -q package -Dquick -Dmaven.test.skip -Dweft.output="$out" -Dweft.lib="$root/$out/new" \
    -pl "${modules//$'\n'/,}" </dev/null >"$out/build.log" 2>&1 ||
    { cat "$out/build.log" >&2; echo "weft: the build failed." >&2; exit 1; }
  rm -rf "${out:?}/lib" && mv "$out/new" "$out/lib"
)
