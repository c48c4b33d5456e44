package weft.http.advice;

import java.util.List;
import java.util.stream.Collectors;

/** A builder's method, as a message names it, with the arguments that the message suggests. */
public record Setting(String method, List<String> arguments) {
    public static Setting of(String method, String... arguments) {
        return new Setting(method, List.of(arguments));
    }

    /** As a Java call, such as {@code headerHosts("a", "b")}. */
    @Override
    public String toString() {
        return arguments.stream()
                .map(argument -> '"' + argument + '"')
                .collect(Collectors.joining(", ", method + "(", ")"));
    }
}
