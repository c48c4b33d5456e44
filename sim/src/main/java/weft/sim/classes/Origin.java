package weft.sim.classes;

import java.net.URL;
import java.util.regex.Pattern;

/** Whose a class is. */
public enum Origin {
    /** The JDK, Weft, loggers and test tools. Their static fields serve the whole JVM. */
    PLATFORM,
    LIBRARY,
    /** The project's own code, in the folder that its build compiles that to. */
    MAIN,
    /** Any other code outside a jar, and the code that the script is part of. */
    TEST;

    private static final Pattern PLATFORM_CLASS = Pattern.compile("(java|jdk|sun"
            + "|org/(slf4j|junit|mockito|assertj|gradle|jacoco|jboss/logging)|ch/qos/logback|net/bytebuddy|com/intellij"
            + "|org/apache/(logging|log4j|juli|maven|commons/logging))/.*|.*(Logger|/Log|LoggerFactory)");
    private static final Pattern WEFT_CLASS = Pattern.compile(
            "weft/([A-Z].*|(agent|cli|crawl|env|flow|http|hub|jdbc|lists|net|sandbox|sim|spin|store|sync)/.*)");
    private static final Pattern MAIN_FOLDER =
            Pattern.compile("file:.*/(target/classes|build/classes/\\w+/main|out/production|bin/main)/.*");

    /** Whether the name alone says so, which spares reading the class. */
    public static boolean isPlatform(String className) {
        return PLATFORM_CLASS.matcher(className).matches();
    }

    static Origin of(String className, URL file) {
        if (isPlatform(className) || file.getProtocol().equals("jrt")) {
            return PLATFORM;
        }
        if (WEFT_CLASS.matcher(className).matches() && !file.getPath().contains("/test-classes/")) {
            return PLATFORM;
        }
        if (file.getProtocol().equals("jar")) {
            return LIBRARY;
        }
        return MAIN_FOLDER.matcher(file.toString()).matches() ? MAIN : TEST;
    }
}
