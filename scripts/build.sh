# shellcheck shell=bash
# Shared by the launcher and the other scripts, which have set $root.
# shellcheck disable=SC2154

. "$root/dist/bin/find-jdk.sh"

# build_if_changed NAME FOLDER... leaves the jars of the modules under those folders in target/NAME/lib.
# It prints nothing unless the build fails. The caller has set $jdk.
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
