package weft.cli;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import weft.cli.report.Messages;

/** What no code expected gets a short message, and a status that cannot be taken for "some rows failed". */
final class Crash {
    /** EX_SOFTWARE of sysexits.h. The launchers use it too. */
    static final int STATUS = 70;

    private Crash() {}

    /** How the launcher starts the examples: the arguments are a main class, and its own. */
    static void main(String[] args) throws ReflectiveOperationException {
        endsTheJvm();
        try {
            Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object)
                    Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException e) {
            System.exit(report(e.getTargetException()));
        }
    }

    /** In any thread, since others may be waiting for that one. The shutdown hook puts the files in order. */
    static void endsTheJvm() {
        Thread.setDefaultUncaughtExceptionHandler((_, cause) -> {
            try {
                report(cause);
            } finally {
                System.exit(STATUS);
            }
        });
    }

    /** Returns the exit status. */
    static int report(Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            System.err.println("weft: crashed: out of memory. JAVA_OPTS=-Xmx4g, for example, allows 4 GB");
        } else {
            StackTraceElement[] stack = cause.getStackTrace();
            Messages.say("crashed: " + cause + (stack.length == 0 ? "" : ", in " + stack[0]));
        }
        return STATUS;
    }
}
