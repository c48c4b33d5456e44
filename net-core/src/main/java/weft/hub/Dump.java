package weft.hub;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what each tasklet of a hub is doing, and where. */
public final class Dump {
    private static final long PATIENCE_SECONDS = 2;

    /** Frames that every stack has, or that only show how Weft waits. */
    private static final Pattern MACHINERY = Pattern.compile(
            "weft\\.hub\\..*|weft\\.(Child|Root|Scope|Deadline)|jdk\\.internal\\.vm\\..*|java\\.lang\\.VirtualThread.*");

    private Dump() {}

    /** For a fiber of the hub. Tasklets with the same stack are listed together, above one copy of it. */
    public static String of(Hub hub) {
        Map<String, StringBuilder> byStack = new LinkedHashMap<>();
        for (Fiber fiber : hub.fibers()) {
            if (!fiber.isService()) {
                byStack.computeIfAbsent(stackOf(fiber), _ -> new StringBuilder())
                        .append("\n  " + fiber + " " + fiber.describeActivity());
            }
        }
        StringBuilder dump = new StringBuilder(hub + ":");
        byStack.forEach((stack, tasklets) -> dump.append(tasklets).append(stack));
        return dump.toString();
    }

    /** Thread-safe. */
    public static String ofAllHubs() {
        return Hub.allRunning().stream().map(Dump::askFor).sorted().collect(Collectors.joining("\n"));
    }

    static String stackOf(Fiber fiber) {
        return Stream.of(fiber.thread().getStackTrace())
                .filter(frame -> !MACHINERY.matcher(frame.getClassName()).matches())
                .dropWhile(frame -> frame.getMethodName().matches("yield|getStackTrace")
                        || (fiber.isWaiting()
                                && frame.getMethodName().equals("park")
                                && frame.getClassName().startsWith("java.")))
                .map(frame -> "\n      at " + frame)
                .collect(Collectors.joining());
    }

    /** The class whose static initialiser that stack is in, if any. */
    static Optional<String> initialiserIn(List<StackTraceElement> stack) {
        return stack.stream()
                .filter(frame -> frame.getMethodName().equals("<clinit>"))
                .map(StackTraceElement::getClassName)
                .findFirst();
    }

    /** Thread-safe. */
    public static String askFor(Hub hub) {
        CompletableFuture<String> dump = new CompletableFuture<>();
        hub.submit(() -> hub.spawnService(() -> dump.complete(of(hub))));
        while (true) {
            Fiber holder = hub.running();
            String answer = dump.copy()
                    .completeOnTimeout("", PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
            if (!answer.isEmpty()) {
                return answer;
            }
            if (hub.hasEnded()) {
                return hub + " has ended";
            }
            if (holder != null && !holder.isService() && holder.equals(hub.running())) {
                return hub + ":\n  " + holder + " holds the hub, so the others cannot be listed" + stackOf(holder);
            }
        }
    }
}
