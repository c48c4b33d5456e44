package weft.cli.report;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import weft.http.advice.Setting;

/** The libraries' messages name builder methods. The command's users know those as options. */
public final class Flags {
    /** Any other option is its method's name, with dashes. */
    private static final Map<String, String> IRREGULAR = Map.of(
            "database",
            "--db",
            "dir",
            "--dir DIR",
            "headerHosts",
            "--header-host",
            "keeper",
            "--dir DIR",
            "records",
            "-o FILE");

    private Flags() {}

    /** Makes {@code headerHosts("a", "b")} into {@code --header-host a --header-host b}. */
    public static String of(Setting setting) {
        String option = IRREGULAR.getOrDefault(
                setting.method(),
                "--" + setting.method().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT));
        return setting.arguments().isEmpty()
                ? option
                : setting.arguments().stream()
                        .map(argument -> option + " " + argument)
                        .collect(Collectors.joining(" "));
    }
}
