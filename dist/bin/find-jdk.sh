# shellcheck shell=bash

# find_jdk prints the home of a JDK 25, or says how to get one and fails.
find_jdk() {
  local home on_path
  on_path=$(readlink -f "$(command -v javac)") || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    ~/Library/Java/JavaVirtualMachines/*/Contents/Home ~/.sdkman/candidates/java/* ~/.jdks/*; do
    if [ -x "$home/bin/javac" ] && [ -f "$home/release" ] && [[ $(<"$home/release") == *JAVA_VERSION=\"25[.\"]* ]]; then
      echo "$home"
      return
    fi
  done
  echo "weft: found no JDK 25. Install one (for example from https://adoptium.net), or point JAVA_HOME at yours." >&2
  return 1
}
