package weft.sim.machine;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts threads, and where they are, into words. */
public final class ThreadReport {
    private static final int FRAMES_SHOWN = 12;
    private static final Pattern MACHINERY = Pattern.compile(
            "weft\\.sim\\.(machine|hooks|plans|statics|rewrite)\\..*|jdk\\.internal\\..*|java\\.lang\\.(VirtualThread|System\\$|Simulation).*");
    private static final Pattern PLUMBING = Pattern.compile("(javax?|jdk|sun)\\..*|weft\\.(hub|net)\\..*");

    private ThreadReport() {}

    /** The threads that are alive. Those with the same stack are listed together. Call in a strand. */
    public static String ofThreads(Machine machine) {
        Map<String, StringBuilder> byStack = new LinkedHashMap<>();
        for (Strand strand : machine.threads().alive()) {
            if (!strand.isTasklet() && !strand.isDying() && !strand.observing) {
                byStack.computeIfAbsent(stackOf(strand.thread), _ -> new StringBuilder())
                        .append("\n  " + strand + (Contention.waitsForLock(strand) ? " waits for a lock" : " waits"));
            }
        }
        StringBuilder report = new StringBuilder();
        byStack.forEach((stack, threads) -> report.append(threads).append(stack));
        return report.toString();
    }

    /** The threads of a pool read the same. */
    public static String describe(Thread thread) {
        String name = thread.getName();
        return name.isEmpty() ? "a thread with no name" : "thread '" + name.replaceAll("\\d+", "N") + "'";
    }

    /** The program's line that has led to the caller. */
    public static String callSite() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !isMachinery(frame.getClassName())
                                && !PLUMBING.matcher(frame.getClassName()).matches())
                        .findFirst()
                        .map(frame -> frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName()
                                + ":" + frame.getLineNumber() + ")")
                        .orElse("an unknown place"));
    }

    /** For another thread than the carrier. */
    static String ofStall(Machine machine) {
        Strand strand = machine.running();
        return strand + " has held its simulation for a long time, and nothing else can run:" + stackOf(strand.thread);
    }

    private static String stackOf(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .filter(frame -> !isMachinery(frame.getClassName()))
                .limit(FRAMES_SHOWN)
                .map(frame -> "\n      at " + frame)
                .collect(Collectors.joining());
    }

    private static boolean isMachinery(String className) {
        return MACHINERY.matcher(className).matches();
    }
}
